/* Go programs get their random numbers from ProcessPrng, which Wine 8.0 does not have.
 * This library stands in for it in the test prefix, on top of RtlGenRandom. */
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
	return RtlGenRandom(data, (ULONG)size);
}
