// SPDX-License-Identifier: GPL-2.0
/* The library is loaded on first use: relocating its tables would slow the start of every command. */
#include "util/event/vendor.h"

#ifdef HAVE_LIBPFM4

#include <dlfcn.h>
#include <perfmon/pfmlib_perf_event.h>
#include <pthread.h>

#include "lib/text.h"

#define LIBRARY_NAME "libpfm.so.4"

static struct {
	typeof(pfm_get_pmu_info) *get_pmu_info;
	typeof(pfm_get_os_event_encoding) *get_os_event_encoding;
	typeof(pfm_get_event_info) *get_event_info;
	typeof(pfm_get_event_attr_info) *get_event_attr_info;
	typeof(pfm_get_event_next) *get_event_next;
	bool is_ready;
} pfm;
static pthread_once_t pfm_once = PTHREAD_ONCE_INIT;

static void load_pfm(void)
{
	void *library = dlopen(LIBRARY_NAME, RTLD_LAZY | RTLD_NODELETE);
	typeof(pfm_initialize) *initialize;

	if (!library)
		return;
	initialize = dlsym(library, "pfm_initialize");
	pfm.get_pmu_info = dlsym(library, "pfm_get_pmu_info");
	pfm.get_os_event_encoding = dlsym(library, "pfm_get_os_event_encoding");
	pfm.get_event_info = dlsym(library, "pfm_get_event_info");
	pfm.get_event_attr_info = dlsym(library, "pfm_get_event_attr_info");
	pfm.get_event_next = dlsym(library, "pfm_get_event_next");
	pfm.is_ready = initialize() == PFM_SUCCESS;
	dlclose(library);
}

/* Steps to the next table that describes this machine's hardware. Start with a zeroed one. */
static bool model__next(pfm_pmu_info_t *model)
{
	pthread_once(&pfm_once, load_pfm);
	if (!pfm.is_ready)
		return false;
	for (int id = (int)model->pmu + 1; id < PFM_PMU_MAX; id++) {
		*model = (pfm_pmu_info_t){ .size = sizeof(*model) };
		if (pfm.get_pmu_info(id, model) == PFM_SUCCESS && model->is_present &&
		    model->type != PFM_PMU_TYPE_OS_GENERIC)
			return true;
	}
	return false;
}

static bool model__encode(const pfm_pmu_info_t *model, const char *name, struct perf_event_attr *attr)
{
	bool names_model = strstr(name, "::");
	char *prefix __free = xasprintf("%s::", model->name);
	char *full_name __free = xasprintf("%s%s", names_model ? "" : prefix, name);
	union { /* the library may know a longer attr than our headers do */
		struct perf_event_attr attr;
		u8 room[2 * ATTR_SIZE_7_3];
	} found = { .room = {} };
	pfm_perf_encode_arg_t encoding = { .attr = &found.attr, .size = sizeof(encoding) };

	if (strncasecmp(full_name, prefix, strlen(prefix)) ||
	    pfm.get_os_event_encoding(full_name, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT, &encoding) !=
		    PFM_SUCCESS)
		return false;
	*attr = (struct perf_event_attr){ .type = found.attr.type,
					  .config = found.attr.config,
					  .config1 = found.attr.config1,
					  .config2 = found.attr.config2 };
	return true;
}

bool vendor__encode(const char *name, const struct pmu *pmu, struct perf_event_attr *attr)
{
	for (pfm_pmu_info_t model = {}; model__next(&model);) {
		/* The raw type stands for a core PMU that covers every CPU, whatever its number. */
		if (model__encode(&model, name, attr) &&
		    (!pmu || attr->type == pmu->type ||
		     (attr->type == PERF_TYPE_RAW && pmu->is_core && !pmu->has_cpus)))
			return true;
	}
	return false;
}

/* In lower case, and with a dot before the unit mask, as other tools write it. */
static char *usual_name(const char *event, const char *umask)
{
	return text__lowercase(umask ? xasprintf("%s.%s", event, umask) : xstrdup(event));
}

static void visit_event(const pfm_pmu_info_t *model, const pfm_event_info_t *event,
			void (*visit)(const struct vendor_event *, void *), void *context)
{
	char *name __free = NULL;

	for (int i = 0; i < event->nattrs; i++) {
		pfm_event_attr_info_t umask = { .size = sizeof(umask) };

		if (pfm.get_event_attr_info(event->idx, i, PFM_OS_NONE, &umask) != PFM_SUCCESS ||
		    umask.type != PFM_ATTR_UMASK)
			continue;
		replace_string(&name, usual_name(event->name, umask.name));
		visit(&(struct vendor_event){ name, model->name, umask.desc }, context);
	}
	if (name)
		return;
	name = usual_name(event->name, NULL);
	visit(&(struct vendor_event){ name, model->name, event->desc }, context);
}

void vendor__for_each(void (*visit)(const struct vendor_event *event, void *context), void *context)
{
	for (pfm_pmu_info_t model = {}; model__next(&model);) {
		for (int index = model.first_event; index >= 0; index = pfm.get_event_next(index)) {
			pfm_event_info_t event = { .size = sizeof(event) };

			if (pfm.get_event_info(index, PFM_OS_NONE, &event) == PFM_SUCCESS)
				visit_event(&model, &event, visit, context);
		}
	}
}

#else

bool vendor__encode(const char *name __maybe_unused, const struct pmu *pmu __maybe_unused,
		    struct perf_event_attr *attr __maybe_unused)
{
	return false;
}

void vendor__for_each(void (*visit)(const struct vendor_event *, void *) __maybe_unused,
		      void *context __maybe_unused)
{
}

#endif
