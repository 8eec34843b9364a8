/* Stands in for ffmpeg, which Debian has no Windows build of. It copies its input to the file that
 * its last argument names, so a test can count the frames that reached it. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    _setmode(_fileno(stdin), _O_BINARY);
    FILE *film = fopen(argv[argc - 1] + strlen("file:"), "wb");
    if (!film) {
        fputs("it cannot open the film\n", stderr);
        return 1;
    }
    char block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, stdin));) fwrite(block, 1, size, film);
    return fclose(film) != 0;
}
