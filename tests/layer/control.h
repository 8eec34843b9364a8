/* What a test can ask of the OpenCL test layer. */
#ifndef KNEAD_TEST_LAYER_CONTROL_H
#define KNEAD_TEST_LAYER_CONTROL_H

typedef void (*layer_function)(void);

typedef struct layer_control {
    /* Returns `function`, or a stand-in through which the layer sees GL's writes and waits. */
    layer_function (*watch_gl)(const char *name, layer_function function);
} layer_control;

#endif
