/* What the HTML report says of a run as a whole. */
#pragma once

#include "cli/supervisor.h"
#include "report/html/run_page.h"

/* Without a digest or an outcome. */
RunStory story_of(const Job *job, const Run *run, const Device *device);
