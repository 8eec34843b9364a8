/* An effect file's text while the panel edits it. The context reads it from here, through
 * `read_file`, so an edit plays before it is saved. That hook replaces the disk, so the draft also
 * serves and watches the other files that the effect names. */
#ifndef PLAYER_DRAFT_H
#define PLAYER_DRAFT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct draft draft;

/* Returns NULL, with the cause in `error`, if the file cannot be read. */
draft *draft_open(const char *path, GError **error);
void draft_close(draft *self); /* NULL is ignored */

/* As kn_desc.read_file. It alone may run on another thread. */
int64_t draft_serve(draft *self, const char *path, char *text, size_t capacity);

/* Each file that was served or noted, the effect's first; NULL past the last. */
const char *draft_file(draft *self, size_t index);
void draft_note_file(draft *self, const char *path);

/* The text, to read or change. draft_poll publishes a change. */
GString *draft_text(draft *self);

/* Call it in each frame. It returns whether a file now reads differently. A new version of the
 * effect on disk replaces the text, unless that has edits which are not saved. */
bool draft_poll(draft *self);

bool draft_is_edited(const draft *self);

/* The text is edited, and so was the file on disk in the meantime. */
bool draft_has_conflict(const draft *self);

/* Returns false with the cause in errno, and the old file stays. It overwrites in a conflict. */
bool draft_save(draft *self);

/* Takes the text on disk. That can be undone too. */
void draft_revert(draft *self);

/* One undo takes back all the changes between two ends of an edit. */
void draft_end_edit(draft *self);
void draft_undo(draft *self);

#ifdef __cplusplus
}
#endif

#endif
