import GeoQuery
import LibC

/// Converts text to UTF-8 with the system's `iconv`.
final class Transcoder {
  private let converter: iconv_t
  private let encoding: TextEncoding

  /// Returns `nil` if `iconv` does not know the encoding.
  init?(from encoding: TextEncoding) {
    let converter: iconv_t? = iconv_open("UTF-8", encoding.name)
    guard let converter, converter != iconv_t(bitPattern: -1) else { return nil }
    (self.converter, self.encoding) = (converter, encoding)
  }

  deinit { iconv_close(converter) }

  /// Appends the text of `bytes`, and returns how many it used. Unless `isLast`, half a character is left over.
  ///
  /// What is no character becomes a byte that is no UTF-8, so that its record is refused with its line.
  func convert(_ bytes: Bytes, isLast: Bool, into text: inout ByteBuffer) -> Int {
    var offset = 0
    while offset < bytes.count {
      let (used, failure) = convert(bytes.part(offset..<bytes.count), into: &text)
      offset += used
      if failure == 0 || failure == E2BIG { continue }
      if failure == EINVAL, !isLast { break }
      // Windows reads the five gaps in its code page as Latin-1 does, and `iconv` refuses them.
      if encoding == .windows1252 {
        text.append(String(Unicode.Scalar(bytes[offset])))
      } else {
        text.append(0xFF)
      }
      offset = min(offset + encoding.unitLength, bytes.count)
    }
    // Some encodings hold back a letter in case an accent follows.
    if isLast { _ = convert(Bytes(start: nil, count: 0), into: &text) }
    return offset
  }

  private func convert(_ bytes: Bytes, into text: inout ByteBuffer) -> (used: Int, failure: Int32) {
    var input = UnsafeMutableRawPointer(mutating: bytes.baseAddress)?.assumingMemoryBound(to: CChar.self)
    var (unread, failure) = (bytes.count, 0 as Int32)
    text.append(upTo: bytes.count * 2 + 64) { target in
      var (output, room) = (target.baseAddress?.assumingMemoryBound(to: CChar.self), target.count)
      if iconv(converter, &input, &unread, &output, &room) == -1 { failure = errno }
      return target.count - room
    }
    return (bytes.count - unread, failure)
  }
}
