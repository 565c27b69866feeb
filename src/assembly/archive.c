// The structures in a checkpoint.
#include "assembly/structures.h"

void cz_archive_structures(cz_archive *archive, cz_world *world) {
    CZ_ARCHIVES_ALL_OF(cz_structures, 184);
    CZ_ARCHIVES_ALL_OF(cz_member, 48);
    if (!cz_archive_room(archive, &world->structures, 1))
        return;
    cz_structures *all = world->structures;
    cz_archive_array(archive, &all->nodes);
    cz_archive_array(archive, &all->joints);
    cz_archive_length(archive, &all->members);
    for (cz_member *one = all->members.data; one < all->members.data + all->members.count; one++) {
        cz_archive_array(archive, &one->nodes);
        cz_archive_array(archive, &one->node_of_tet);
        cz_archive_value(archive, &one->joint_width);
        cz_archive_value(archive, &one->rigid_id);
        cz_archive_value(archive, &one->assembly);
    }
    cz_archive_length(archive, &all->assemblies);
    for (cz_assembly *one = all->assemblies.data;
         one < all->assemblies.data + all->assemblies.count; one++) {
        cz_assembly plain = *one;
        plain.fragments = plain.nodes = plain.joints = plain.crossings = (cz_int_array){0};
        cz_archive_value(archive, &plain);
        if (archive->restoring)
            *one = plain;
        cz_archive_array(archive, &one->fragments);
        cz_archive_array(archive, &one->nodes);
        cz_archive_array(archive, &one->joints);
        cz_archive_array(archive, &one->crossings);
    }
    cz_archive_array(archive->lasting, &all->bar_points);
    cz_archive_array(archive, &all->bar_seats);
    cz_archive_array(archive, &all->crossings);
    cz_archive_array(archive, &all->inlays);
    cz_archive_array(archive, &all->bared);
    cz_archive_array(archive, &all->rod_points);
    cz_archive_value(archive, &all->outdated);
    cz_archive_value(archive, &all->analysed);
    cz_archive_value(archive, &all->rounds);
    cz_archive_value(archive, &all->round_time);
}
