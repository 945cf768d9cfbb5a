// SPDX-License-Identifier: GPL-2.0
#include "util/runtime/python/layout.h"

#define OLDEST_MINOR 9
#define MAX_OFFSET 1024

/* clang-format off */
static const struct python_layout layouts[] = {
	{ 9, .current_frame = 24, .frame = { .previous = 24, .code = 32 },
	  .code = { 104, 112, 120, 40, 36, .bytecode = 48 }, 48, 72 },
	{ 10, .current_frame = 24, .frame = { .previous = 24, .code = 32 },
	  .code = { 104, 112, 120, 40, 36, .bytecode = 48 }, 48, 72 },
	{ 11, 56, 8, { 48, 32, 56, 72, .is_entry = 68 }, 0,
	  { 112, 128, 136, 72, 48, 68, 76, 184 }, 48, 72, { 83, 83 } },
	{ 12, 56, 0, { 8, 0, 56, 72, .owner = 70 }, 3,
	  { 112, 128, 136, 68, 48, 64, 72, 192 }, 40, 56, { 83, 121 } },
	{ 13, 0, 72, { 8, 0, 56, 72, .owner = 70 }, 3,
	  { 112, 128, 136, 68, 48, 64, 72, 200 }, 40, 56, { 36, 103 } },
	{ 14, 0, 72, { 8, 0, 56, 80, .owner = 74 }, 3,
	  { 112, 128, 136, 68, 48, 64, 72, 208 }, 40, 56, { 35, 35 } },
};
/* clang-format on */

/* From 3.13 on, _PyRuntime starts with a table of offsets, _Py_DebugOffsets. Its own layout varies too. */
#define FIRST_WITH_TABLE 13
#define TABLE_COOKIE "xdebugpy"
#define TABLE_FREE_THREADED 16
#define TABLE_SIZE 648

static const struct exported_offset {
	size_t field;
	u16 in_table[2]; /* for 3.13 and 3.14 */
} exported_offsets[] = {
	{ offsetof(struct python_layout, current_frame), { 184, 208 } },
	{ offsetof(struct python_layout, frame.previous), { 232, 256 } },
	{ offsetof(struct python_layout, frame.code), { 240, 264 } },
	{ offsetof(struct python_layout, frame.instruction), { 248, 272 } },
	{ offsetof(struct python_layout, frame.locals), { 256, 280 } },
	{ offsetof(struct python_layout, frame.owner), { 264, 288 } },
	{ offsetof(struct python_layout, code.file), { 280, 320 } },
	{ offsetof(struct python_layout, code.name), { 296, 336 } },
	{ offsetof(struct python_layout, code.line_table), { 304, 344 } },
	{ offsetof(struct python_layout, code.first_line), { 312, 352 } },
	{ offsetof(struct python_layout, code.bytecode), { 344, 384 } },
};

const struct python_layout *python_layout__usual(u64 minor)
{
	return minor - OLDEST_MINOR < ARRAY_SIZE(layouts) ? &layouts[minor - OLDEST_MINOR] : NULL;
}

static struct error *python_layout__read_table(struct python_layout *layout, struct runtime_image *image)
{
	u8 table[TABLE_SIZE];

	if (!runtime_image__read(image, "_PyRuntime", table, sizeof(table)) ||
	    memcmp(table, TABLE_COOKIE, strlen(TABLE_COOKIE)) != 0)
		return error__new("it lacks its table of offsets");
	if (load_u64(table + TABLE_FREE_THREADED, 0))
		return error__new("the free-threaded build of 3.%" PRIu64 " is not supported", layout->minor);

	array__for_each(exported, exported_offsets) {
		u64 offset = load_u64(table + exported->in_table[layout->minor - FIRST_WITH_TABLE], 0);

		if (offset > MAX_OFFSET)
			return error__new("its table of offsets is not that of 3.%" PRIu64, layout->minor);
		memcpy((u8 *)layout + exported->field, &offset, sizeof(offset));
	}
	return NULL;
}

/* Before 3.11 the version is not exported, but each has functions that the one before lacks. */
static u64 runtime_image__python_version(struct runtime_image *image)
{
	u64 version;

	if (runtime_image__read(image, "Py_Version", &version, sizeof(version)))
		return version >> 16;
	return 0x300 + (runtime_image__symbol(image, "Py_NewRef")	 ? 10 :
			runtime_image__symbol(image, "PyFrame_GetBack")	 ? 9 :
			runtime_image__symbol(image, "Py_BytesMain")	 ? 8 :
			runtime_image__symbol(image, "PyContextVar_New") ? 7 :
									   6);
}

struct error *python_layout__find(struct python_layout *layout, struct runtime_image *image)
{
	u64 version = runtime_image__python_version(image);
	const struct python_layout *usual = python_layout__usual(version - 0x300);

	if (!usual)
		return error__hint(error__new("version %" PRIu64 ".%" PRIu64 " is not supported",
					      version >> 8, version & 0xff),
				   "The versions 3.%d to 3.%zu are.", OLDEST_MINOR,
				   OLDEST_MINOR + ARRAY_SIZE(layouts) - 1);
	*layout = *usual;
	return layout->minor >= FIRST_WITH_TABLE ? python_layout__read_table(layout, image) : NULL;
}
