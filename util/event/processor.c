// SPDX-License-Identifier: GPL-2.0
#include "util/event/processor.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "lib/file.h"
#include "lib/pattern.h"
#include "lib/text.h"
#include "util/event/system.h"

/* The variant, and then the revision. */
#define MIDR_VERSION_BITS 0xf0000f

/* Leaves 0 and 1 of CPUID, as Intel's and AMD's manuals have them. */
static char *ask_x86(void)
{
#ifdef __x86_64__
	unsigned int vendor[4] = {}, version, unused, family, model;

	__cpuid(0, unused, vendor[0], vendor[2], vendor[1]);
	__cpuid(1, version, unused, unused, unused);
	family = version >> 8 & 0xf;
	model = (version >> 4 & 0xf) | (family >= 6 ? version >> 12 & 0xf0 : 0);
	family += family == 0xf ? version >> 20 & 0xff : 0;
	return xasprintf("%s-%u-%X-%X", (const char *)vendor, family, model, version & 0xf);
#else
	return NULL;
#endif
}

char *processor__id(void)
{
	const char *chosen = getenv("PERF_CPUID");

	if (chosen)
		return xstrdup(chosen);
	return file__read_text("%s/devices/system/cpu/cpu0/regs/identification/midr_el1", sysfs__root()) ?:
		       ask_x86()									 ?:
		       xstrdup("");
}

bool processor__matches(const char *id, const char *pattern)
{
	char *whole __free = xasprintf("^(%s)(-[[:xdigit:]]+)?$", pattern);
	u64 ours, theirs;
	regex_t regex;
	bool matches;

	if (text__starts_with(pattern, "0x"))
		return text__to_u64(id, &ours) && text__to_u64(pattern, &theirs) &&
		       !((ours ^ theirs) & ~(u64)MIDR_VERSION_BITS) && ours >= theirs;
	if (error__discard(pattern__compile(&regex, whole, REG_NOSUB)))
		return false;
	matches = !regexec(&regex, id, 0, NULL, 0);
	regfree(&regex);
	return matches;
}
