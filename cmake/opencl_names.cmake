# Writes the header through which KNEAD_LOAD_OPENCL makes these functions pointers. The link fails
# if Knead or VkFFT calls one that is not listed.
set(functions
  clBuildProgram clCreateBuffer clCreateCommandQueue clCreateContext clCreateFromGLBuffer
  clCreateFromGLRenderbuffer clCreateFromGLTexture clCreateImage clCreateKernel
  clCreateProgramWithBinary clCreateProgramWithSource clCreateSubBuffer clEnqueueAcquireGLObjects
  clEnqueueCopyBuffer clEnqueueCopyBufferToImage clEnqueueCopyImage clEnqueueCopyImageToBuffer
  clEnqueueFillBuffer clEnqueueFillImage clEnqueueMapBuffer clEnqueueMarkerWithWaitList
  clEnqueueNDRangeKernel clEnqueueReadBuffer clEnqueueReadImage clEnqueueReleaseGLObjects
  clEnqueueUnmapMemObject clEnqueueWriteBuffer clEnqueueWriteImage clFinish clFlush clGetDeviceIDs
  clGetDeviceInfo clGetEventInfo clGetEventProfilingInfo clGetExtensionFunctionAddressForPlatform
  clGetKernelArgInfo clGetKernelInfo clGetKernelWorkGroupInfo clGetPlatformIDs clGetPlatformInfo
  clGetProgramBuildInfo clGetProgramInfo clGetSupportedImageFormats clReleaseCommandQueue
  clReleaseContext clReleaseEvent clReleaseKernel clReleaseMemObject clReleaseProgram
  clRetainMemObject clSetKernelArg clWaitForEvents)
set(defines "")
set(each "#define KN_EACH_OPENCL_FUNCTION(X)")
foreach(function IN LISTS functions)
  string(APPEND defines "#define ${function} kn_opencl.${function}\n")
  string(APPEND each " X(${function})")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/opencl_names.h CONTENT "${defines}${each}\n")
