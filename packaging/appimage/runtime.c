// The start of the AppImage. It unpacks the SquashFS image that follows it into the user's cache, once, and runs
// AppRun there. Unlike the usual runtime it needs no FUSE, and it is built from Debian's packages alone.

#define _GNU_SOURCE

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <link.h>
#include <squashfuse/squashfuse.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *joined(const char *start, const char *end) {
    char *path;
    if (asprintf(&path, "%s%s", start, end) < 0) {
        err(1, NULL);
    }
    return path;
}

// The table of sections is the last part of this program.
static size_t image_offset(int self) {
    ElfW(Ehdr) header;
    if (pread(self, &header, sizeof header, 0) != sizeof header) {
        err(1, "the AppImage cannot be read");
    }
    return header.e_shoff + header.e_shnum * header.e_shentsize;
}

static bool unpack_file(sqfs *image, sqfs_inode *inode, int file) {
    static char piece[1 << 20];
    for (sqfs_off_t done = 0, length; done < (sqfs_off_t)inode->xtra.reg.file_size; done += length) {
        length = sizeof piece;
        if (sqfs_read_range(image, inode, done, &length, piece) || write(file, piece, length) != length) {
            return false;
        }
    }
    return fsync(file) == 0 && close(file) == 0;
}

static bool unpack_entry(sqfs *image, sqfs_inode *inode, int folder, const char *path) {
    if (S_ISDIR(inode->base.mode)) {
        return mkdirat(folder, path, 0755) == 0;
    }
    if (S_ISLNK(inode->base.mode)) {
        char target[PATH_MAX];
        size_t size = sizeof target;
        return !sqfs_readlink(image, inode, target, &size) && symlinkat(target, folder, path) == 0;
    }
    return unpack_file(image, inode, openat(folder, path, O_WRONLY | O_CREAT | O_EXCL, inode->base.mode & 0755));
}

static bool unpack(int self, int folder) {
    sqfs image;
    sqfs_traverse walk;
    sqfs_inode inode;
    sqfs_err error = SQFS_OK;
    if (sqfs_init(&image, self, image_offset(self)) || sqfs_traverse_open(&walk, &image, sqfs_inode_root(&image))) {
        return false;
    }
    while (sqfs_traverse_next(&walk, &error)) {
        if (!walk.dir_end && (sqfs_inode_get(&image, &inode, walk.entry.inode) || !unpack_entry(&image, &inode, folder, walk.path))) {
            return false;
        }
    }
    return error == SQFS_OK;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    return remove(path);
}

// The folder gets its name only when it is whole. If another launch has got there first, this one's copy goes.
static void install(int self, const char *folder) {
    char *unfinished = joined(folder, ".XXXXXX");
    if (!mkdtemp(unfinished)) {
        err(1, "%s cannot be made", folder);
    }
    errno = EBADMSG;
    bool is_whole = unpack(self, open(unfinished, O_DIRECTORY | O_CLOEXEC));
    int cause = errno;
    if (!is_whole || rename(unfinished, folder) != 0) {
        nftw(unfinished, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    }
    if (!is_whole) {
        errx(1, "the AppImage cannot be unpacked into %s: %s", folder, cause == EBADMSG ? "it is damaged" : strerror(cause));
    }
}

int main(int count, char **arguments) {
    int self = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (count == 2 && strcmp(arguments[1], "--appimage-offset") == 0) {
        return printf("%zu\n", image_offset(self)) < 0;
    }
    const char *cache = getenv("XDG_CACHE_HOME");
    if (!cache || cache[0] != '/') {
        const char *home = getenv("HOME");
        if (!home) {
            errx(1, "HOME is not set");
        }
        cache = joined(home, "/.cache");
    }
    mkdir(cache, 0700);
    mkdir(joined(cache, "/inkfield"), 0755);
    const char *folder = joined(cache, "/inkfield/appimage-" IMAGE_ID);
    arguments[0] = joined(folder, "/AppRun");
    if (access(arguments[0], F_OK) != 0) {
        install(self, folder);
    }
    execv(arguments[0], arguments);
    err(1, "%s cannot be run", arguments[0]);
}
