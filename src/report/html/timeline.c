/* The program's timeline. Where there are too many stints to draw, those that start close together on a track
 * become one bar. */
#include <string.h>

#include "base/bits.h"
#include "report/html/packing.h"
#include "report/program_time.h"

enum { MOST_TRACKS = 24, MOST_BARS = 3000, MOST_NAME_COLUMNS = 100 };

typedef struct Bar {
    uint32_t track;
    StintKind kind;
    uint64_t start_ns, end_ns, busy_ns, stints, bytes;
    const char *name; /* of its longest stint */
    uint64_t longest_ns;
} Bar;

typedef struct Charter {
    Arena *arena;
    uint64_t stints, end_ns;
    uint64_t bucket_ns; /* 0 if each stint has a bar */
    NameMap processes, track_numbers, bars_by_place;
    VEC(const char *) tracks;
    VEC(Bar *) bars;
} Charter;

static uint32_t track_of(Charter *charter, const Stint *stint)
{
    char name[128];
    uint32_t process = process_number(&charter->processes, charter->arena, stint);
    if (charter->processes.count > 1)
        snprintf(name, sizeof name, "Process %u: %s", process + 1, track_name(stint).text);
    else
        snprintf(name, sizeof name, "%s", track_name(stint).text);
    uint32_t number = name_map_number(&charter->track_numbers, charter->arena, name, strlen(name));
    if (number == charter->tracks.count && number < MOST_TRACKS)
        VEC_PUSH(charter->arena, charter->tracks, arena_string(charter->arena, name, strlen(name)));
    else if (number >= MOST_TRACKS)
        VEC_LAST(charter->tracks) = "All the others";
    return MIN(number, MOST_TRACKS - 1);
}

static void survey(void *self, const Stint *stint)
{
    Charter *charter = self;
    process_number(&charter->processes, charter->arena, stint);
    charter->stints++;
    charter->end_ns = MAX(charter->end_ns, stint->end_ns);
}

static void find_track(void *self, const Stint *stint)
{
    track_of(self, stint);
}

static void draw(void *self, const Stint *stint)
{
    Charter *charter = self;
    uint32_t track = track_of(charter, stint);
    uint64_t ns = stint->end_ns - stint->start_ns;
    uint64_t key[] = {track, stint->kind,
                      charter->bucket_ns ? stint->start_ns / charter->bucket_ns : charter->bars.count};
    Bar *bar = name_map_get(&charter->bars_by_place, (const char *)key, sizeof key);
    if (!bar) {
        bar = NEW(charter->arena, Bar);
        *bar = (Bar){track, stint->kind, .start_ns = stint->start_ns};
        name_map_put(&charter->bars_by_place, charter->arena, arena_copy(charter->arena, key, 1, sizeof key),
                     sizeof key, bar);
        VEC_PUSH(charter->arena, charter->bars, bar);
    }
    if (!bar->name || ns > 2 * bar->longest_ns) {
        bar->name = clipped(charter->arena, printable(charter->arena, stint->name), MOST_NAME_COLUMNS);
        bar->longest_ns = ns;
    }
    bar->start_ns = MIN(bar->start_ns, stint->start_ns);
    bar->end_ns = MAX(bar->end_ns, stint->end_ns);
    bar->busy_ns += ns;
    bar->bytes += stint->bytes;
    bar->stints++;
}

json_t *pack_timeline(Arena *arena, const char *folder)
{
    Charter charter = {.arena = arena};
    stints_read(folder, survey, &charter);
    stints_read(folder, find_track, &charter);
    if (charter.stints > MOST_BARS)
        charter.bucket_ns = charter.end_ns / (MOST_BARS / 2 / MAX(charter.tracks.count, 1)) + 1;
    stints_read(folder, draw, &charter);

    Table names = table_start();
    json_t *tracks = json_array(), *bars = json_array();
    VEC_FOR_EACH (track, charter.tracks)
        tracks = with_item(tracks, json_string(*track));
    VEC_FOR_EACH (each, charter.bars) {
        const Bar *bar = *each;
        bars =
            with_item(bars, json_pack("[isoooooo]", (int)bar->track, stint_category(bar->kind),
                                      table_place(&names, json_string(bar->name)), pack_count(bar->start_ns),
                                      pack_count(bar->end_ns - bar->start_ns), pack_count(bar->busy_ns),
                                      pack_count(bar->stints), pack_count(bar->bytes)));
    }
    return json_pack("{so si so so so}", "endNs", pack_count(charter.end_ns), "processes",
                     (int)charter.processes.count, "tracks", tracks, "names", table_finish(&names), "bars",
                     bars);
}
