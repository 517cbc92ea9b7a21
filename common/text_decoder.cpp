#include "common/text_decoder.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include "common/input_error.h"

namespace vp {

std::string TextDecoder::decode(std::string piece, bool is_last) {
  UErrorCode status = U_ZERO_ERROR;
  const bool is_first = encoding_.empty();
  if (is_first) {
    const char* named = ucnv_detectUnicodeSignature(piece.data(), std::ssize(piece), nullptr, &status);
    encoding_ = named != nullptr ? named : "UTF-8";
  }
  if (encoding_ != "UTF-8") {
    if (is_first) converter_.reset(ucnv_open(encoding_.c_str(), &status), ucnv_close);
    ucnv_setToUCallBack(converter_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    std::u16string units(2 * (piece.size() + 1), u'\0');
    const char* in = piece.data();
    char16_t* out = units.data();
    ucnv_toUnicode(converter_.get(), &out, out + units.size(), &in, in + piece.size(), nullptr, is_last, &status);
    if (U_FAILURE(status)) {
      throw InputError("the file begins as " + encoding_ + " text, but cannot be read as such",
                       {.where = file_, .hint = "check that it is the right file, and save it as UTF-8 text"});
    }
    piece.clear();
    icu::UnicodeString(false, units.data(), out - units.data()).toUTF8String(piece);
  }
  if (is_first) piece.erase(0, piece.size() - without_signatures(piece).size());
  return piece;
}

std::string_view without_signatures(std::string_view line) {
  constexpr std::string_view kSignature = "\uFEFF";
  while (line.starts_with(kSignature)) line.remove_prefix(kSignature.size());
  return line;
}

bool is_utf8(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), std::ssize(text), &status);
  return status != U_INVALID_CHAR_FOUND;
}

}  // namespace vp
