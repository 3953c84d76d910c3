// The harness's OpenCl on the first CPU device. It is a library, so that the benchmarks build without OpenCL.
#include "contest.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <err.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>

namespace
{

void check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS)
        errx(EXIT_FAILURE, "OpenCL error %d at %s", status, what);
}

class Program : public OpenCl
{
  public:
    explicit Program(const std::filesystem::path &path)
    {
        cl_platform_id platform;
        cl_int status;
        check(clGetPlatformIDs(1, &platform, nullptr), "the platform");
        check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr), "the device");
        context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
        check(status, "the context");
        queue = clCreateCommandQueue(context, device, 0, &status);
        check(status, "the queue");
        build(path);
    }

    void enqueue(const char *name, Range items, Range group, std::vector<Argument> arguments) override
    {
        cl_kernel kernel = kernel_named(name);
        for (cl_uint i = 0; i < arguments.size(); i++) {
            const Argument &argument = arguments[i];
            check(argument.is_array ? clSetKernelArg(kernel, i, sizeof(cl_mem), &buffer_of(argument))
                                    : clSetKernelArg(kernel, i, argument.bytes, argument.data),
                  name);
        }
        std::vector<size_t> global(items.begin(), items.end()), local(group.begin(), group.end());
        check(clEnqueueNDRangeKernel(queue, kernel, global.size(), nullptr, global.data(), local.data(), 0,
                                     nullptr, nullptr),
              name);
    }

    void finish() override
    {
        check(clFinish(queue), "the finish");
    }

  private:
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    std::map<std::string, cl_kernel> kernels;
    std::map<const void *, cl_mem> buffers;

    void build(const std::filesystem::path &path)
    {
        std::string source;
        if (!std::getline(std::ifstream(path), source, '\0'))
            err(EXIT_FAILURE, "%s", path.c_str());
        const char *text = source.c_str();
        cl_int status;
        program = clCreateProgramWithSource(context, 1, &text, nullptr, &status);
        check(status, path.c_str());
        std::string options = "-w -I ./" + path.parent_path().string();
        if (clBuildProgram(program, 1, &device, options.c_str(), nullptr, nullptr) == CL_SUCCESS)
            return;
        size_t size = 0;
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
        std::string log(size, 0);
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
        errx(EXIT_FAILURE, "%s does not build\n%s", path.c_str(), log.c_str());
    }

    cl_kernel kernel_named(const char *name)
    {
        cl_kernel &kernel = kernels[name];
        cl_int status = CL_SUCCESS;
        if (!kernel)
            kernel = clCreateKernel(program, name, &status);
        check(status, name);
        return kernel;
    }

    // PoCL's CPU device uses the host's memory itself, so nothing is copied or mapped.
    const cl_mem &buffer_of(const Argument &array)
    {
        cl_mem &buffer = buffers[array.data];
        cl_int status = CL_SUCCESS;
        if (!buffer)
            buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, array.bytes, const_cast<void *>(array.data),
                                    &status);
        check(status, "a buffer");
        return buffer;
    }
};

} // namespace

// The program lasts until the process ends.
extern "C" OpenCl *build_program(const char *path)
{
    return new Program(path);
}
