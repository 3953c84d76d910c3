/* The files' formats are those of Linux's Documentation/admin-guide/cgroup-v2.rst and
 * scheduler/sched-bwc.rst. */
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "host/processors.h"
#include "host/thread.h"
#include "unit.h"

static void put(const char *root, const char *name, const char *text)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, S_IRWXU);
    }
    assert_true(write_file_atomically(path, text, strlen(text)));
}

static int remove_entry(const char *path, const struct stat *status __attribute__((unused)),
                        int kind __attribute__((unused)), struct FTW *place __attribute__((unused)))
{
    return remove(path);
}

/* The files are names under /sys/fs/cgroup, each followed by its text. */
#define GRANTED(groups, ...) granted(groups, (const char *[]){__VA_ARGS__, NULL})

static unsigned granted(const char *groups, const char *const *files)
{
    char root[] = "cgroups-XXXXXX", name[128];
    assert_non_null(mkdtemp(root));
    put(root, "proc/self/cgroup", groups);
    for (; *files; files += 2) {
        snprintf(name, sizeof name, "sys/fs/cgroup/%s", files[0]);
        put(root, name, files[1]);
    }
    unsigned processors = granted_processors(root);
    nftw(root, remove_entry, 8, FTW_DEPTH);
    return processors;
}

TEST(a_quota_is_rounded_up_to_whole_processors)
{
    assert_int_equal(GRANTED("0::/\n", "cpu.max", "200000 100000\n"), 2);
    assert_int_equal(GRANTED("0::/\n", "cpu.max", "250000 100000\n"), 3);
    assert_int_equal(GRANTED("0::/\n", "cpu.max", "1000 100000\n"), 1);
    assert_int_equal(GRANTED("0::/\n", "cpu.max", "max 100000\n"), UINT_MAX);
}

TEST(the_tightest_group_on_the_way_up_counts)
{
    assert_int_equal(GRANTED("0::/a/b:c\n", "a/cpu.max", "300000 100000\n", "a/b:c/cpu.max",
                             "500000 100000\n", "other/cpu.max", "100000 100000\n"),
                     3);
    assert_int_equal(GRANTED("0::/a/b:c\n", "a/cpu.max", "max 100000\n", "a/b:c/cpu.max", "100000 20000\n"),
                     5);
}

TEST(version_1_is_read_even_where_a_container_sees_only_its_own_group)
{
    const char *groups = "5:cpuset:/small\n4:cpuacct,cpu:/docker/1f\n0::/\n";
    assert_int_equal(GRANTED(groups, "cpu/cpu.cfs_quota_us", "200000\n", "cpu/cpu.cfs_period_us", "50000\n",
                             "cpu/small/cpu.cfs_quota_us", "50000\n", "cpu/small/cpu.cfs_period_us",
                             "50000\n"),
                     4);
    assert_int_equal(GRANTED(groups, "cpu/cpu.cfs_quota_us", "-1\n", "cpu/cpu.cfs_period_us", "100000\n"),
                     UINT_MAX);
}

TEST(what_cannot_be_read_is_no_limit)
{
    assert_int_equal(granted_processors("/dev/null"), UINT_MAX);
    assert_int_equal(GRANTED("nonsense\n1:cpu\n", "cpu.max", "100000 100000\n"), UINT_MAX);
    assert_int_equal(GRANTED("0::/\n", "cpu.max", "100000 0\n"), UINT_MAX);
    assert_int_equal(GRANTED("1:cpu:/\n", "cpu/cpu.cfs_quota_us", "100000\n"), UINT_MAX);
}

TEST(the_kernels_own_files_can_be_read)
{
    assert_in_range(program_thread_count(), 1, 2); /* an emulator has one of its own */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quota_is_rounded_up_to_whole_processors),
        cmocka_unit_test(the_tightest_group_on_the_way_up_counts),
        cmocka_unit_test(version_1_is_read_even_where_a_container_sees_only_its_own_group),
        cmocka_unit_test(what_cannot_be_read_is_no_limit),
        cmocka_unit_test(the_kernels_own_files_can_be_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
