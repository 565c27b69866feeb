#include "export/outbox.h"

#include "base/file.h"
#include "base/parallel.h"
#include "base/stop.h"

// More would gain nothing from a disk, and cost memory.
enum { MOST_FILES = 8, MOST_BYTES = 64 << 20 };

typedef struct cz_parcel {
    cz_stage *stage;
    char *name;
    cz_bytes contents;
    cz_seal seal;
    cz_nameless_file nameless;
    cz_task task; // of the thread that writes it
} cz_parcel;

cz_bytes *cz_outbox_add(cz_outbox *outbox, cz_stage *stage, char *name) {
    if (outbox->waiting == outbox->parcels.count)
        cz_push(&outbox->parcels, (cz_parcel){0});
    cz_parcel *parcel = &outbox->parcels.data[outbox->waiting++];
    parcel->stage = stage;
    parcel->name = name;
    cz_bytes_truncate(&parcel->contents, 0);
    return &parcel->contents;
}

bool cz_outbox_is_full(const cz_outbox *outbox) {
    size_t bytes = 0;
    for (int i = 0; i < outbox->waiting; i++)
        bytes += outbox->parcels.data[i].contents.size;
    return outbox->waiting >= cz_thread_count() || outbox->waiting >= MOST_FILES ||
           bytes >= MOST_BYTES;
}

static void write_parcels(void *context, int begin, int end) {
    for (cz_parcel *parcel = (cz_parcel *)context + begin; parcel < (cz_parcel *)context + end;
         parcel++) {
        char *path = cz_path_join(parcel->stage->path, parcel->name);
        parcel->seal = cz_seal_bytes(parcel->contents.data, parcel->contents.size);
        if (parcel->stage->target)
            cz_write_file(path, &parcel->contents, &parcel->task);
        else if (!(parcel->nameless = cz_write_nameless(parcel->stage->path, &parcel->contents))
                      .open)
            cz_set_error(&parcel->task, CZ_IO, "%s: cannot write it ahead", path);
        free(path);
    }
}

bool cz_outbox_send(cz_outbox *outbox, cz_task *task) {
    const cz_stop_hold hold = cz_hold_stops();
    cz_parallel_for(outbox->waiting, 1, write_parcels, outbox->parcels.data);
    cz_release_stops(&hold);
    bool sent = true;
    for (int i = 0; i < outbox->waiting; i++) {
        cz_parcel *parcel = &outbox->parcels.data[i];
        const cz_error *error = &parcel->task.error;
        sent =
            sent && (error->status == CZ_OK || cz_fail(task, error->status, "%s", error->message));
        cz_stage_list(parcel->stage, parcel->name, parcel->seal);
        if (!parcel->stage->target)
            cz_push(&parcel->stage->nameless, parcel->nameless);
    }
    outbox->waiting = 0;
    return sent;
}

void cz_outbox_free(cz_outbox *outbox) {
    for (int i = 0; i < outbox->parcels.count; i++) {
        if (i < outbox->waiting)
            free(outbox->parcels.data[i].name);
        cz_bytes_free(&outbox->parcels.data[i].contents);
    }
    cz_array_free(&outbox->parcels);
}
