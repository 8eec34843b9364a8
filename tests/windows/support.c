/* The rest of support.h, on Windows: a WGL context, and no test layer. */
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <compute/fixture.h>

int setenv(const char *name, const char *value, int overwrite)
{
    (void)overwrite;
    return _putenv_s(name, value);
}

int unsetenv(const char *name)
{
    return _putenv_s(name, "");
}

char *mkdtemp(char *pattern)
{
    snprintf(pattern + strlen(pattern) - 6, 7, "%06lx",
             (GetCurrentProcessId() << 12 ^ GetTickCount()) & 0xffffff);
    return _mkdir(pattern) == 0 ? pattern : NULL;
}

/* As an editor does, it tries again while the file is being read. */
int rename_over(const char *from, const char *to)
{
    for (int attempt = 0; attempt < 1000; attempt++, Sleep(1))
        if (MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING)) return 0;
    return -1;
}

static HWND window;

kn_gl_function test_gl_loader(const char *name)
{
    const PROC newer = wglGetProcAddress(name);
    return newer ? (kn_gl_function)newer
                 : (kn_gl_function)GetProcAddress(GetModuleHandleA("opengl32.dll"), name);
}

void test_gl_open(void)
{
    const PIXELFORMATDESCRIPTOR format = {sizeof format, 1, PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL,
                                          .cColorBits = 24};
    window = CreateWindowA("STATIC", "Knead test", WS_POPUP, 0, 0, 64, 64, NULL, NULL, NULL, NULL);
    HDC surface = GetDC(window);
    if (!SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format) ||
        !wglMakeCurrent(surface, wglCreateContext(surface)) || !gladLoadGL(test_gl_loader))
        test_die("cannot make a WGL context: error %lu", GetLastError());
}

void test_gl_close(void)
{
    wglDeleteContext(wglGetCurrentContext());
    DestroyWindow(window);
}

const char *test_gl_binding(void)
{
    return "WGL";
}

kn_share test_share(void)
{
    const char *name = getenv("KNEAD_SHARE");
    return !name || strcmp(name, "auto") == 0 ? KN_SHARE_AUTO
           : strcmp(name, "copy") == 0        ? KN_SHARE_COPY
                                              : KN_SHARE_MAPPED;
}

void test_require_share(void)
{
    test_die("no context: %s", hooks.log.text);
}

layer_control *test_layer(void)
{
    return NULL;
}

layer_control *test_sharing_layer(void)
{
    return NULL;
}

layer_control *test_require_layer(void)
{
    skip_because("the OpenCL test layer is for Linux");
}

test_output test_run(const char *const *argv, const char *const *environment)
{
    (void)environment;
    skip_because("%s is for Linux", argv[0]);
}

void test_free_output(test_output *output)
{
    (void)output;
}
