// SPDX-License-Identifier: GPL-2.0
/* Proves that the reference count debugger speaks. */
#include "lib/refcnt.h"
#include "tests/workload.h"

static __keep_name void leak_get(struct refcnt *refcnt)
{
	refcnt__get(refcnt);
	KEEP_FRAME();
}

static __keep_name void leak_put(struct refcnt *refcnt)
{
	CHECK(!refcnt__put(refcnt));
}

WORKLOAD(leak, "[gets]", "leave one reference behind, on purpose")
{
	static struct refcnt decoy;
	int nr_gets = (int)workload__arg(args, 0, 3);

	refcnt__init(&decoy, "decoy");
	for (int i = 0; i < nr_gets; i++) {
		leak_get(&decoy);
		leak_put(&decoy);
	}
	return 0;
}
