#include "fracture/memory.h"

static cz_plane move_plane(cz_pose pose, cz_plane plane) {
    return (cz_plane){cz_pose_apply(pose, plane.point), cz_rotate(pose.rotation, plane.normal)};
}

// A bridged face is a true crack if a tip of the gauge would have paid for it in full, and only its
// roughness holds. It still closes again if that is all that keeps a part on.
static bool stays_open(const cz_cracks *cracks, const int *whole_parts, int face) {
    if (!cz_cracks_is_bridged(cracks, face))
        return cz_cracks_is_broken(cracks, face) && !cz_cracks_is_notched(cracks, face);
    bool paid = whole_parts[face / 4] == whole_parts[cracks->body->neighbours[face]];
    for (int k = 0; k < 3; k++) {
        const cz_resistance *resistance =
            &cracks->resistances.data[cz_fem_site_at(cracks->body, cz_fem_face_corner(face, k))];
        paid &= resistance->full_tip_strength <=
                resistance->tip_strength * sqrt(cracks->body->field.fineness);
    }
    return paid;
}

cz_memory cz_memory_create(const cz_cracks *cracks, const int *labels, const int *whole_parts,
                           const int *tets, int count, cz_pose to_piece) {
    const cz_fem_body *body = cracks->body;
    cz_memory memory = {.least_length = body->field.least_length};
    bool *seen = cz_new(bool, body->nodes.count), *own = cz_new(bool, body->mesh.tets.count);
    for (int i = 0; i < count; i++)
        own[tets[i]] = true;
    for (int i = 0; i < 4 * count; i++) {
        const int corner = 4 * tets[i / 4] + i % 4, node = cz_fem_node_at(body, corner);
        if (stays_open(cracks, whole_parts, corner) && own[body->neighbours[corner]] &&
            labels[body->neighbours[corner]] == labels[corner / 4]) {
            cz_push(&memory.faces, i);
            cz_push(&memory.normals,
                    cz_rotate(to_piece.rotation, cz_cracks_normal(cracks, corner)));
        }
        cz_plane plane = cracks->tips.data[node].plane;
        plane.point = cz_plane_project(plane, cz_fem_rest_position(body, node));
        if (cracks->tips.data[node].weight > 0 && !seen[node])
            cz_push(&memory.tips, (cz_kept_tip){i, move_plane(to_piece, plane)});
        seen[node] = true;
    }
    free(own);
    free(seen);
    return memory;
}

cz_memory cz_memory_of_reshaped(const cz_fem_body *body, const int *tets, int count) {
    cz_memory memory = {.least_length = body->field.least_length};
    for (int i = 0; body->field.element == CZ_DUCTILE && i < count; i++)
        cz_push(&memory.cold_work, cz_large_cold_work(body, tets[i]));
    return memory;
}

void cz_memory_free(cz_memory *memory) {
    cz_array_free(&memory->cold_work);
    cz_array_free(&memory->faces);
    cz_array_free(&memory->normals);
    cz_array_free(&memory->tips);
    cz_array_free(&memory->curves);
}

void cz_archive_memory(cz_archive *archive, cz_memory *memory) {
    CZ_ARCHIVES_ALL_OF(cz_memory, 96);
    cz_archive_array(archive, &memory->faces);
    cz_archive_array(archive, &memory->normals);
    cz_archive_array(archive, &memory->tips);
    cz_archive_array(archive, &memory->curves);
    cz_archive_value(archive, &memory->traced);
    cz_archive_value(archive, &memory->least_length);
    cz_archive_array(archive, &memory->cold_work);
}

// A crack that has stood still has no course, as at a notch. Where a bridged zone has closed, the
// new tips take their planes from the faces.
void cz_memory_restore(const cz_memory *memory, cz_cracks *cracks, cz_pose to_solid) {
    const cz_fem_body *body = cracks->body;
    int *places = cz_fem_tets_by_source(body);
    for (int i = 0; i < memory->faces.count; i++) {
        const int face = 4 * places[memory->faces.data[i] / 4] + memory->faces.data[i] % 4;
        assert(body->neighbours[face] >= 0);
        if (!cz_cracks_is_broken(cracks, face))
            cz_cracks_add_old_face(
                cracks, face,
                (cz_plane){cz_fem_face_centre(body, face),
                           cz_rotate(to_solid.rotation, memory->normals.data[i])});
    }
    for (const cz_kept_tip *kept = memory->tips.data; kept < memory->tips.data + memory->tips.count;
         kept++) {
        cz_tip *tip =
            &cracks->tips
                 .data[cz_fem_node_at(body, 4 * places[kept->corner / 4] + kept->corner % 4)];
        if (tip->weight > 0)
            *tip = (cz_tip){.plane = move_plane(to_solid, kept->plane), .weight = 1};
    }
    cz_cracks_update_pairs(cracks);
    free(places);
}
