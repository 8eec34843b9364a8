/* The state of knead run, which its files share. */
#ifndef PLAYER_PLAYER_H
#define PLAYER_PLAYER_H

#include "gallery.h"
#include "instance.h"
#include "panel/panel.h"
#include "record.h"
#include "stats.h"

typedef struct player {
    const options *given;
    session *session;
    host host;
    panel *panel; /* NULL when headless */
    panel_demo menu[GALLERY_CAPACITY];
    panel_setting sliders[DEMO_MOST_SETTINGS];
    panel_controls controls;
    recorder recorder;
    frame_times times;

    instance *demo;
    const kn_scene_info *scene;

    kn_camera camera;
    kn_camera framed;                   /* what the demo last asked for */
    kn_camera view;                     /* `camera`, moved aside for the panel */
    kn_error failure;                   /* what stopped the demo, until a reset or a reload */
    kn_error notice;                    /* why the latest choice or dropped file did not open */
    kn_error shader_error, scene_error; /* as last reported, as are the next two */
    uint64_t reloads_ok, reloads_failed;
    uint64_t window_noted; /* when, on kn_now's clock */
    bool is_held;          /* after a crash, the demo has not run and has nothing to show */
    bool may_be_mended;    /* its files have changed since that crash */
    bool was_paused;
    bool fatal;
    bool dropped_output;
} player;

/* choose.c */
bool open_first_demo(player *self, const kn_input *input);
void obey_user(player *self, const kn_input *input);
void frame_camera(player *self);
void clear_failure(player *self);

/* frame.c. The first returns whether to go on. */
bool run_frame(player *self);
void draw_demo(player *self);
void report_change(kn_error *last, const char *error);
void drop_output(player *self, output_kind kind, const char *why);
void drop_clashing_outputs(player *self);

/* remember.c: keeping the session up to date, and taking it up again */
void remember_work(player *self);
void remember_window(player *self);
bool remember_files(player *self); /* returns whether they are what they were */
void restore_sliders(const instance *demo, saved_demo *saved); /* those that wait */
void restore_window(player *self);

#endif
