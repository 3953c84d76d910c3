#include <stdlib.h>

#include "report/html/packing.h"

Table table_start(void)
{
    return (Table){json_array(), json_object()};
}

json_t *table_place(Table *table, json_t *item)
{
    char *key = json_dumps(item, JSON_COMPACT | JSON_ENCODE_ANY);
    if (key && !json_object_get(table->places, key)) {
        table->places = with_member(table->places, key, pack_count(json_array_size(table->items)));
        table->items = with_item(table->items, json_incref(item));
    }
    json_t *place = json_incref(json_object_get(table->places, key));
    json_decref(item);
    free(key);
    return place;
}

json_t *table_finish(Table *table)
{
    json_decref(table->places);
    return table->items;
}
