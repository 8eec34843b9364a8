#ifndef KNEAD_TEST_LAYER_H
#define KNEAD_TEST_LAYER_H

#include <layer/control.h>

/* The controls of the OpenCL test layer, or NULL if OPENCL_LAYERS does not name it. */
layer_control *test_layer(void);

/* The same, but without the layer it skips the running test. */
layer_control *test_require_layer(void);

/* The same, where the layer is what shares with GL and can be told to misbehave; else NULL. */
layer_control *test_sharing_layer(void);
layer_faults *test_require_faults(void);

#endif
