// Writes the frames of a bake on a helper thread, as they are stored. Its files have no names, so a
// bake that is stopped leaves none. It is only a saving: if anything goes wrong it drops them, and
// the export does the work.
#ifndef CZ_EXPORT_FOLLOWER_H
#define CZ_EXPORT_FOLLOWER_H

#include "export/publish.h"

// Follows the cache in `folder`, and keeps its files on that disk. The request is for all frames at
// the bake's rate. Returns NULL if there is no helper, or no format with a file for each frame.
cz_follower *cz_follower_create(const char *folder, const cz_export_request *request);
// Has it look for new frames. This and the next take NULL.
void cz_follower_wake(cz_follower *follower);
void cz_follower_destroy(cz_follower *follower);

// Once all frames are stored, moves its files to the export's stages and adds the rest, with
// `*delivered` telling whether it could. If not, it leaves them empty.
bool cz_follower_deliver(cz_follower *follower, cz_staged_export *staged, cz_pace *pace,
                         bool *delivered, cz_task *task);

#endif
