/* Films the warps of one block at a time, from what its counter sees. */
#pragma once

#include "profile/film.h"
#include "profile/tally.h"

typedef struct Camera Camera;

size_t camera_bytes(const Film *film);

/* In so many bytes, which the caller owns. */
Camera *camera_init(void *room, Reel *reel);

void camera_start_block(Camera *camera, uint64_t block);
void camera_end_block(Camera *camera);

void camera_see_issue(Camera *camera, const Occasion *occasion, WaveMask lanes, WaveMask active);
void camera_see_divergence(Camera *camera, const Occasion *occasion);
void camera_see_request(Camera *camera, const Occasion *occasion, const MemoryRules *rules,
                        const Request *request, const Cost *cost);
