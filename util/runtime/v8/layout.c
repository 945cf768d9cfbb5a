// SPDX-License-Identifier: GPL-2.0
#include "util/runtime/v8/layout.h"

#define VERSION_SYMBOL(part) "_ZN2v88internal7Version6" part "_E"
#define BUILTINS_GETTER "_ZN2v88internal7Isolate23CurrentEmbeddedBlobCodeEv"
#define BUILTINS_SIZE_GETTER "_ZN2v88internal7Isolate27CurrentEmbeddedBlobCodeSizeEv"
#define BYTECODE_SIZES "_ZN2v88internal11interpreter9Bytecodes14kBytecodeSizesE"

/* With compressed pointers a small integer has no such shift. */
#define SMI_SHIFT_SIZE 31

/* What a version does not export. The rest of that is the same in all of them. */
static const struct version {
	s32 major, minor;
	struct v8_layout layout;
} versions[] = {
	{ 11, 3, { .bytecode_positions = 32, .code_data = 16, .code_positions = 24 } }, /* Node 20 */
	{ 12, 4, { .bytecode_positions = 24, .code_data = 8, .code_positions = 16 } },	/* Node 22 */
};

#define EXPORTED(member, name)                                    \
	{                                                         \
		offsetof(struct v8_layout, member), "v8dbg_" name \
	}

static const struct exported {
	size_t member;
	const char *name;
} exports[] = {
	EXPORTED(map_type, "class_Map__instance_type__uint16_t"),
	EXPORTED(array_length, "class_FixedArrayBase__length__SMI"),
	EXPORTED(array_data, "class_FixedArray__data__uintptr_t"),
	EXPORTED(closure_shared, "class_JSFunction__shared__SharedFunctionInfo"),
	EXPORTED(script_source, "class_Script__source__Object"),
	EXPORTED(script_name, "class_Script__name__Object"),
	EXPORTED(string_length, "class_String__length__int32_t"),
	EXPORTED(string_chars, "class_SeqOneByteString__chars__char"),
	EXPORTED(cons_first, "class_ConsString__first__String"),
	EXPORTED(thin_actual, "class_ThinString__actual__String"),
	EXPORTED(bytecode_data, "class_BytecodeArray__data__uintptr_t"),
	EXPORTED(deopt_literals, "DeoptimizationDataLiteralArrayIndex"),
	EXPORTED(deopt_shared, "DeoptimizationDataSharedFunctionInfoIndex"),
	EXPORTED(deopt_inlinings, "DeoptimizationDataInliningPositionsIndex"),
	EXPORTED(frame_marker, "off_fp_context_or_frame_type"),
	EXPORTED(frame_closure, "off_fp_function"),
	EXPORTED(frame_bytecode, "off_fp_bytecode_array"),
	EXPORTED(frame_offset, "off_fp_bytecode_offset"),
	EXPORTED(first_nonstring, "FirstNonstringType"),
	EXPORTED(type_bytecode, "type_BytecodeArray__BYTECODE_ARRAY_TYPE"),
	EXPORTED(type_code, "type_Code__CODE_TYPE"),
	EXPORTED(type_stream, "type_InstructionStream__INSTRUCTION_STREAM_TYPE"),
	EXPORTED(type_scope, "type_ScopeInfo__SCOPE_INFO_TYPE"),
	EXPORTED(type_script, "type_Script__SCRIPT_TYPE"),
	EXPORTED(type_shared, "type_SharedFunctionInfo__SHARED_FUNCTION_INFO_TYPE"),
};

static void v8_layout__set_common(struct v8_layout *layout)
{
	layout->shared_data = 8;
	layout->shared_name = 16;
	layout->shared_script = 32;
	layout->script_line_offset = 24;
	layout->script_id = 64;
	layout->external_data = 24;
	layout->stream_code = 8;
	layout->code_stream = 32;
	layout->code_start = 40;
}

/* A stripped build has no symbol for the variable, but exports a function that only loads it. */
static u64 find_variable(struct runtime_image *image, const char *getter, u64 bias)
{
	static const u8 load[] = { 0x8b, 0x05 };
	u8 code[24], *found;
	s32 distance;

	if (!runtime_image__read(image, getter, code, sizeof(code)))
		return 0;
	found = memmem(code, sizeof(code) - sizeof(distance), load, sizeof(load));
	if (!found)
		return 0;
	memcpy(&distance, found + sizeof(load), sizeof(distance));
	return runtime_image__symbol(image, getter) + bias + (found - code) + sizeof(load) +
	       sizeof(distance) + distance;
}

static struct error *v8_layout__find_builtins(struct v8_layout *layout, struct runtime_image *image, u64 bias,
					      struct remote *remote)
{
	u64 start = find_variable(image, BUILTINS_GETTER, bias),
	    size = find_variable(image, BUILTINS_SIZE_GETTER, bias);

	if (!start || !size)
		return error__new("its V8 does not tell where its builtins are");
	start = remote__u64(remote, start);
	if (!start || remote->has_failed)
		return NULL;
	if (!object__address_to_offset(image->object, start - bias, &layout->builtins_start))
		return error__new("its V8 has moved its builtins");
	layout->builtins_size = remote__s32(remote, size);
	return NULL;
}

struct error *v8_layout__read(struct v8_layout *layout, struct runtime_image *image, u64 bias,
			      struct remote *remote)
{
	const struct version *version = NULL;
	s32 major = 0, minor = 0, shift = 0;

	runtime_image__read(image, VERSION_SYMBOL("major"), &major, sizeof(major));
	runtime_image__read(image, VERSION_SYMBOL("minor"), &minor, sizeof(minor));
	array__for_each(known, versions)
		version = known->major == major && known->minor == minor ? known : version;
	if (!version)
		return error__hint(error__new("version %d.%d of V8 is not supported", major, minor),
				   "Those of Node 20 and 22 are.");
	if (!runtime_image__read(image, "v8dbg_SmiShiftSize", &shift, sizeof(shift)) ||
	    shift != SMI_SHIFT_SIZE)
		return error__new("a V8 with compressed pointers is not supported");

	*layout = version->layout;
	v8_layout__set_common(layout);
	array__for_each(exported, exports) {
		if (!runtime_image__read(image, exported->name, (u8 *)layout + exported->member, sizeof(s32)))
			return error__new("its V8 does not export %s", exported->name);
	}
	layout->nr_bytecodes =
		min(runtime_image__size(image, BYTECODE_SIZES), sizeof(layout->bytecode_sizes)) / 3;
	runtime_image__read(image, BYTECODE_SIZES, layout->bytecode_sizes, (size_t)3 * layout->nr_bytecodes);
	return v8_layout__find_builtins(layout, image, bias, remote);
}
