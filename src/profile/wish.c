#include "profile/wish.h"

#include <ctype.h>
#include <stdlib.h>

uint64_t wished_block(Wish wish, const LaunchFacts *facts, unsigned lanes)
{
    Dim3 grid = facts->grid, place = wish.is_index ? dim3_place(grid, wish.block.x) : wish.block;
    bool is_there = place.x < grid.x && place.y < grid.y && place.z < grid.z;
    return wish.exists && is_there && (uint64_t)wish.warp * lanes < dim3_volume(facts->block)
               ? dim3_index(grid, place)
               : NO_WATCHED_BLOCK;
}

/* Moves past the digits and the character after them, which it returns; or -1 if there is no such number. */
static int take_number(const char **text, uint32_t *number)
{
    char *end;
    if (!isdigit((unsigned char)**text))
        return -1;
    unsigned long long value = strtoull(*text, &end, 10);
    *number = (uint32_t)value;
    *text = end + 1;
    return value <= UINT32_MAX ? *end : -1;
}

/* wish = number ("," number ("," number)?)? ":" number */
bool wish_parse(const char *text, Wish *wish)
{
    *wish = (Wish){.exists = true};
    int next = take_number(&text, &wish->block.x);
    wish->is_index = next == ':';
    next = next == ',' ? take_number(&text, &wish->block.y) : next;
    next = next == ',' ? take_number(&text, &wish->block.z) : next;
    return next == ':' && take_number(&text, &wish->warp) == '\0';
}
