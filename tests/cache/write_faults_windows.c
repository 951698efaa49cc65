#include "write_faults.h"

#include <wchar.h>
#include <windows.h>

enum { LARGER_THAN_A_HEADER = 100, KILLED = 137, LONGEST_PATH = 4096 };

typedef BOOL Write(HANDLE, LPCVOID, DWORD, LPDWORD, LPOVERLAPPED);

static enum write_fault chosen = WRITES_WORK;

void set_write_fault(enum write_fault fault) { chosen = fault; }

static int is_in_the_cache(HANDLE file) {
  wchar_t path[LONGEST_PATH] = L"";
  return GetFinalPathNameByHandleW(file, path, LONGEST_PATH, 0) && wcsstr(path, L"\\entries-");
}

static BOOL write_badly(HANDLE file, LPCVOID data, DWORD size, LPDWORD written,
                        LPOVERLAPPED place) {
  Write *const real =
      (Write *)(void (*)(void))GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "WriteFile");
  if (chosen == WRITES_WORK || size < LARGER_THAN_A_HEADER || !is_in_the_cache(file))
    return real(file, data, size, written, place);
  real(file, data, size / 2, written, place);
  if (chosen == WRITES_KILL)
    TerminateProcess(GetCurrentProcess(), KILLED);
  SetLastError(ERROR_DISK_FULL);
  return FALSE;
}

/* The pointer through which the program calls WriteFile. A DLL has its own. */
Write *__imp_WriteFile = write_badly;
