knead_test_program(test_routes test_routes.c)
knead_add_test(routes COMMAND test_routes EACH_SHARE LAYER)
knead_add_test(routes.discrete COMMAND test_routes --discrete SHARES copy LAYER)
knead_add_test(routes.discrete.gl33 COMMAND test_routes --discrete SHARES copy LAYER
  ENVIRONMENT MESA_GL_VERSION_OVERRIDE=3.3 MESA_EXTENSION_OVERRIDE=-GL_ARB_buffer_storage)

knead_test_program(test_route_faults test_route_faults.c)
knead_add_test(routes.faults COMMAND test_route_faults LAYER)
