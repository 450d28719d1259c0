//go:build cgo

package operators

/*
#cgo CFLAGS: -O3
#include <string.h>

#include "operators.h"

#define USER_FUNCTION(OP, T) \
	static void user_##OP##_##T(const hb_##OP##_##T##_t *in, hb_##OP##_##T##_t *inout, const int *length, void *datatype) \
	{ \
		for (int i = 0, n = *length; i < n; i++) \
			STORE_##OP(inout[i], hb_##OP##_##T(in[i], inout[i])); \
	}

// An argmin element may end in padding, which is no part of its MPI datatype:
// the library's last element may lack it, and a user's must stay untouched.
#define STORE_argmin(to, from) do { __typeof__(to) result = from; to.value = result.value; to.index = result.index; } while (0)
#define STORE(to, from) to = from
#define STORE_sum STORE
#define STORE_min STORE
#define STORE_max STORE
#define STORE_minpositive STORE
#define STORE_complexproduct STORE
#define STORE_affine STORE

HB_OPERATORS(USER_FUNCTION)

static uintptr_t user_function(_GoString_ name)
{
#define MATCH(OP, T) \
	if (_GoStringLen(name) == strlen(#OP "_" #T) && !memcmp(_GoStringPtr(name), #OP "_" #T, _GoStringLen(name))) \
		return (uintptr_t)user_##OP##_##T;
	HB_OPERATORS(MATCH)
	return 0;
}
*/
import "C"

import "github.com/hpcbench/hpcbench/native"

// UserFunction returns the MPI_User_function of an operator on a type, or 0 if
// there is none. It sets inout[i] = in[i] ⊕ inout[i] for elements that lie side
// by side, and ignores its datatype, so it serves every MPI's ABI.
func UserFunction(op, typ string) native.Symbol {
	return native.Symbol(C.user_function(op + "_" + typ))
}
