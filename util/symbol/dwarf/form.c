// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/form.h"

int form__size(u32 form, const struct encoding *encoding)
{
	switch (form) {
	case DW_FORM_flag_present:
	case DW_FORM_implicit_const:
		return 0;
	case DW_FORM_addrx1:
	case DW_FORM_data1:
	case DW_FORM_flag:
	case DW_FORM_ref1:
	case DW_FORM_strx1:
		return 1;
	case DW_FORM_addrx2:
	case DW_FORM_data2:
	case DW_FORM_ref2:
	case DW_FORM_strx2:
		return 2;
	case DW_FORM_addrx3:
	case DW_FORM_strx3:
		return 3;
	case DW_FORM_addrx4:
	case DW_FORM_data4:
	case DW_FORM_ref4:
	case DW_FORM_ref_sup4:
	case DW_FORM_strx4:
		return 4;
	case DW_FORM_data8:
	case DW_FORM_ref8:
	case DW_FORM_ref_sig8:
	case DW_FORM_ref_sup8:
		return 8;
	case DW_FORM_data16:
		return 16;
	case DW_FORM_addr:
		return encoding->address_size;
	case DW_FORM_ref_addr:
		return encoding->version == 2 ? encoding->address_size : encoding->offset_size;
	case DW_FORM_GNU_ref_alt:
	case DW_FORM_GNU_strp_alt:
	case DW_FORM_line_strp:
	case DW_FORM_sec_offset:
	case DW_FORM_strp:
	case DW_FORM_strp_sup:
		return encoding->offset_size;
	default:
		return FORM_SIZE_VARIES;
	}
}

struct form_value form__read(u32 form, const struct encoding *encoding, struct cursor *in)
{
	struct form_value value = { .form = form == DW_FORM_indirect ? leb128__unsigned(in) : form };
	int size;

	switch (value.form) {
	case DW_FORM_string:
		value.string = cursor__cstr(in);
		break;
	case DW_FORM_sdata:
		value.number = leb128__signed(in);
		break;
	case DW_FORM_GNU_addr_index:
	case DW_FORM_GNU_str_index:
	case DW_FORM_addrx:
	case DW_FORM_loclistx:
	case DW_FORM_ref_udata:
	case DW_FORM_rnglistx:
	case DW_FORM_strx:
	case DW_FORM_udata:
		value.number = leb128__unsigned(in);
		break;
	case DW_FORM_block:
	case DW_FORM_exprloc:
		cursor__skip(in, leb128__unsigned(in));
		break;
	case DW_FORM_block1:
		cursor__skip(in, cursor__u8(in));
		break;
	case DW_FORM_block2:
		cursor__skip(in, cursor__u16(in));
		break;
	case DW_FORM_block4:
		cursor__skip(in, cursor__u32(in));
		break;
	default:
		size = form__size(value.form, encoding);
		if (size == FORM_SIZE_VARIES)
			cursor__fail(in);
		else
			value.number = encoding__integer(in, size);
	}
	return value;
}
