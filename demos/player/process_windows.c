#include "process.h"

#include "common/windows_files.h"

#include <fcntl.h>
#include <glib.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>

/* It holds the handle of the shared memory. */
static const char variable[] = "KNEAD_SUPERVISOR";

static SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
static HANDLE memory_file, worker;
static atomic_bool signalled;

void *join_supervisor(size_t size)
{
    char given[32];
    if (!GetEnvironmentVariableA(variable, given, sizeof given)) return NULL;
    SetEnvironmentVariableA(variable, NULL);
    /* Otherwise a crash would wait behind a dialog. */
    SetErrorMode(SEM_NOGPFAULTERRORBOX | SEM_FAILCRITICALERRORS);
    return MapViewOfFile((HANDLE)(uintptr_t)strtoull(given, NULL, 10), FILE_MAP_WRITE, 0, 0, size);
}

void *share_with_workers(size_t size)
{
    memory_file =
        CreateFileMappingW(INVALID_HANDLE_VALUE, &inherited, PAGE_READWRITE, 0, (DWORD)size, NULL);
    void *memory = memory_file ? MapViewOfFile(memory_file, FILE_MAP_WRITE, 0, 0, size) : NULL;
    if (!memory) fail_with_last_error();
    return memory;
}

char *find_own_program(void)
{
    wchar_t path[LONGEST_PATH];
    return GetModuleFileNameW(NULL, path, LONGEST_PATH) ? g_strdup(NARROW(path)) : NULL;
}

/* The job ends with this process, and takes the child with it. */
static HANDLE start_child(const wchar_t *program, wchar_t *line, DWORD flags, HANDLE input,
                          HANDLE output, HANDLE errors)
{
    static HANDLE job;
    if (!job) job = CreateJobObjectW(NULL, NULL);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);

    STARTUPINFOW startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = input,
                            .hStdOutput = output,
                            .hStdError = errors};
    PROCESS_INFORMATION child;
    if (!CreateProcessW(program, line, NULL, NULL, TRUE, flags | CREATE_SUSPENDED, NULL, NULL,
                        &startup, &child)) {
        fail_with_last_error();
        return NULL;
    }
    AssignProcessToJobObject(job, child.hProcess);
    ResumeThread(child.hThread);
    CloseHandle(child.hThread);
    return child.hProcess;
}

bool start_worker(char *const *argv)
{
    (void)argv;
    char handle[32];
    wchar_t program[LONGEST_PATH];
    snprintf(handle, sizeof handle, "%llu", (unsigned long long)(uintptr_t)memory_file);
    SetEnvironmentVariableA(variable, handle);
    GetModuleFileNameW(NULL, program, LONGEST_PATH);
    worker = start_child(program, GetCommandLineW(), 0, GetStdHandle(STD_INPUT_HANDLE),
                         GetStdHandle(STD_OUTPUT_HANDLE), GetStdHandle(STD_ERROR_HANDLE));
    return worker;
}

/* A crash leaves its exception as the exit code. */
static process_end close_ended(HANDLE process)
{
    DWORD code = EXIT_FAILURE;
    GetExitCodeProcess(process, &code);
    CloseHandle(process);
    return (process_end){(int)code,
                         code == EXCEPTION_ACCESS_VIOLATION ? "access violation"
                         : code == CONTROL_C_EXIT           ? "its console closed"
                         : code >= 0x80000000               ? "an exception"
                                                            : NULL,
                         code == CONTROL_C_EXIT};
}

bool await_worker(uint32_t ms, process_end *end)
{
    if (WaitForSingleObject(worker, ms) == WAIT_TIMEOUT) return false;
    *end = close_ended(worker);
    return true;
}

void kill_worker(void)
{
    TerminateProcess(worker, EXIT_FAILURE);
    await_worker(INFINITE, &(process_end){0});
}

/* No argument has a quote or ends in a backslash, as no file's name on Windows can. */
static wchar_t *join_arguments(const char *const *arguments)
{
    char *inner = g_strjoinv("\" \"", (char **)arguments);
    char *line = g_strconcat("\"", inner, "\"", NULL);
    wchar_t *wide = g_utf8_to_utf16(line, -1, NULL, NULL, NULL);
    g_free(line);
    g_free(inner);
    return wide;
}

bool start_filter(filter *self, const char *const *arguments, FILE *output)
{
    enum { FRAME_ROOM = 1 << 20 };
    HANDLE from_player = NULL, to_filter = NULL, from_filter = NULL, to_player = NULL;
    if (!CreatePipe(&from_player, &to_filter, NULL, FRAME_ROOM) ||
        !CreatePipe(&from_filter, &to_player, NULL, 0))
        return fail_with_last_error();
    /* Its messages are read only at the end, so it must never wait to send one. */
    SetNamedPipeHandleState(to_player, &(DWORD){PIPE_NOWAIT}, NULL, NULL);
    const HANDLE given[] = {from_player, (HANDLE)_get_osfhandle(_fileno(output)), to_player};
    for (size_t i = 0; i < 3; i++)
        SetHandleInformation(given[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    wchar_t *line = join_arguments(arguments);
    HANDLE child = start_child(NULL, line, CREATE_NO_WINDOW, given[0], given[1], given[2]);
    g_free(line);
    CloseHandle(from_player);
    CloseHandle(to_player);
    if (!child) {
        CloseHandle(to_filter);
        CloseHandle(from_filter);
        return false;
    }
    *self = (filter){_fdopen(_open_osfhandle((intptr_t)to_filter, _O_BINARY), "wb"),
                     (intptr_t)child, (intptr_t)from_filter};
    return self->input;
}

const char *name_for_filter(const kn_output *output)
{
    return output->draft;
}

process_end finish_filter(filter *self, char *said, size_t capacity)
{
    DWORD size = 0;
    fclose(self->input);
    self->input = NULL;
    WaitForSingleObject((HANDLE)self->process, INFINITE);
    ReadFile((HANDLE)self->messages, said, (DWORD)capacity - 1, &size, NULL);
    said[size] = '\0';
    CloseHandle((HANDLE)self->messages);
    return close_ended((HANDLE)self->process);
}

static UINT usual_code_page;

static void restore_console(void)
{
    fflush(NULL);
    SetConsoleOutputCP(usual_code_page);
}

/* A console garbles a letter whose bytes come in separate writes, so stderr gets a buffer. */
void prepare_process(void)
{
    setvbuf(stderr, NULL, _IOFBF, 4096);
    usual_code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8)) atexit(restore_console);
}

static BOOL WINAPI note_signal(DWORD kind)
{
    signalled = true;
    /* When the console closes, the process ends as this returns; so the files get a moment. */
    if (kind == CTRL_CLOSE_EVENT) Sleep(4000);
    return TRUE;
}

static BOOL WINAPI note_signal_or_exit(DWORD kind)
{
    if (signalled) TerminateProcess(GetCurrentProcess(), EXIT_FAILURE);
    return note_signal(kind);
}

void catch_signals(bool is_alone)
{
    SetConsoleCtrlHandler(is_alone ? note_signal_or_exit : note_signal, TRUE);
}

bool interrupted(void)
{
    return signalled;
}
