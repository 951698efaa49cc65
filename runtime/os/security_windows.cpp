// Who owns a file, and who may write it.
#include "os/common_windows.hpp"

#include <aclapi.h>
#include <sddl.h>

#include <memory>

namespace kernelbind::os::windows {
namespace {

[[noreturn]] void throw_failure(const char *call) {
  throw std::system_error(static_cast<int>(GetLastError()), std::system_category(), call);
}

bool is_trusted(PSID sid) {
  return EqualSid(sid, user_sid()) || IsWellKnownSid(sid, WinBuiltinAdministratorsSid) ||
         IsWellKnownSid(sid, WinLocalSystemSid);
}

bool lets_others_write(PACL list) {
  constexpr ACCESS_MASK writing = FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_DELETE_CHILD | DELETE |
                                  WRITE_DAC | WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;
  if (!list) // It allows everything.
    return true;
  void *found = nullptr;
  for (DWORD index = 0; GetAce(list, index, &found); ++index) {
    auto *entry = static_cast<ACCESS_ALLOWED_ACE *>(found);
    const BYTE type = entry->Header.AceType;
    if ((type == ACCESS_ALLOWED_ACE_TYPE || type == ACCESS_ALLOWED_CALLBACK_ACE_TYPE) &&
        !(entry->Header.AceFlags & INHERIT_ONLY_ACE) && entry->Mask & writing &&
        !is_trusted(&entry->SidStart))
      return true;
  }
  return false;
}

} // namespace

PSID user_sid() {
  struct User {
    TOKEN_USER head;
    BYTE sid[SECURITY_MAX_SID_SIZE];
  };
  static const PSID sid = [] {
    static User user;
    HANDLE token = nullptr;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
      throw_failure("OpenProcessToken");
    const std::unique_ptr<void, decltype(&CloseHandle)> closer(token, CloseHandle);
    if (DWORD size = 0; !GetTokenInformation(token, TokenUser, &user, sizeof user, &size))
      throw_failure("GetTokenInformation");
    return user.head.User.Sid;
  }();
  return sid;
}

SECURITY_ATTRIBUTES *private_attributes() {
  static SECURITY_ATTRIBUTES attributes = [] {
    char *user = nullptr;
    if (!ConvertSidToStringSidA(user_sid(), &user))
      throw_failure("ConvertSidToStringSid");
    const std::unique_ptr<void, decltype(&LocalFree)> freer(user, LocalFree);
    // Nothing is inherited from above, and all access is for those three, here and below.
    const std::string rules =
        std::string("D:P(A;OICI;FA;;;") + user + ")(A;OICI;FA;;;BA)(A;OICI;FA;;;SY)";
    SECURITY_ATTRIBUTES made{sizeof made, nullptr, FALSE};
    if (!ConvertStringSecurityDescriptorToSecurityDescriptorA(rules.c_str(), SDDL_REVISION_1,
                                                              &made.lpSecurityDescriptor, nullptr))
      throw_failure("ConvertStringSecurityDescriptorToSecurityDescriptor");
    return made;
  }();
  return &attributes;
}

Ownership ownership_of(HANDLE file) {
  PSID owner = nullptr;
  PACL list = nullptr;
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  if (GetSecurityInfo(file, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                      &owner, nullptr, &list, nullptr, &descriptor) != ERROR_SUCCESS)
    return {};
  const std::unique_ptr<void, decltype(&LocalFree)> freer(descriptor, LocalFree);
  // What an administrator makes belongs to the group.
  return {owner && is_trusted(owner), lets_others_write(list)};
}

} // namespace kernelbind::os::windows
