import GeoQuery
import LibC

/// How a data file's bytes spell its text.
public struct TextEncoding: Hashable, Sendable {
  /// The encoding's name, as `iconv` knows it.
  public let name: String

  /// UTF-8, with or without a byte-order mark.
  public static let utf8 = TextEncoding(known: "utf-8")
  /// Little-endian UTF-16, which Excel calls Unicode text.
  public static let utf16LittleEndian = TextEncoding(known: "utf-16le")
  /// Big-endian UTF-16.
  public static let utf16BigEndian = TextEncoding(known: "utf-16be")
  /// Windows' code page for Western Europe, which includes Latin-1.
  public static let windows1252 = TextEncoding(known: "windows-1252")

  package static let all = [utf8, utf16LittleEndian, utf16BigEndian, windows1252]

  private init(known name: String) { self.name = name }

  /// Finds an encoding by any name that the system's `iconv` knows, such as `windows-1251` or `shift_jis`.
  ///
  /// - Throws: `argument` for any other name.
  public init(name: String) throws(QueryError) {
    switch name.lowercased().filter({ $0 != "-" && $0 != "_" }) {
    case "utf8": self = .utf8
    case "utf16", "utf16le": self = .utf16LittleEndian
    case "utf16be": self = .utf16BigEndian
    case "windows1252", "cp1252", "latin1", "iso88591": self = .windows1252
    default:
      self.init(known: name.lowercased())
      iconv_close(try openConverter())
    }
  }

  /// The encoding that a byte-order mark names.
  init?(markedIn head: [UInt8]) {
    let marks: KeyValuePairs<[UInt8], String> = [
      Self.utf8Mark: "utf-8", [0xFF, 0xFE, 0, 0]: "utf-32le", [0, 0, 0xFE, 0xFF]: "utf-32be",
      [0xFF, 0xFE]: "utf-16le", [0xFE, 0xFF]: "utf-16be",
    ]
    guard let mark = marks.first(where: { head.starts(with: $0.key) }) else { return nil }
    self.init(known: mark.value)
  }

  static let utf8Mark: [UInt8] = [0xEF, 0xBB, 0xBF]

  /// The text of `source` in UTF-8.
  func decode(_ source: ByteSource) throws(QueryError) -> ByteSource {
    let converter = try openConverter()
    defer { iconv_close(converter) }
    let spool = Spool()
    var text = ByteBuffer()
    var line = 1
    try source.rereadable().forEachRun { bytes, isLast throws(QueryError) in
      var input = UnsafeMutableRawPointer(mutating: bytes.baseAddress)?.assumingMemoryBound(to: CChar.self)
      var (unread, isBad) = (bytes.count, false)
      text.truncate(to: 0)
      text.append(upTo: bytes.count * 12 + 64) { target in
        var (output, room) = (target.baseAddress?.assumingMemoryBound(to: CChar.self), target.count)
        // Half a character at the end of a run comes again with the next.
        isBad = iconv(converter, &input, &unread, &output, &room) == -1 && (errno != EINVAL || isLast)
        // Some encodings hold back a letter in case an accent follows.
        if isLast { iconv(converter, nil, nil, &output, &room) }
        return target.count - room
      }
      line += text.bytes.occurrences(of: UInt8(ascii: "\n"))
      guard !isBad else { throw QueryError.encoding("line \(line) is not valid \(name)") }
      try spool.append(text.bytes)
      return bytes.count - unread
    }
    return try spool.finish()
  }

  private func openConverter() throws(QueryError) -> iconv_t {
    guard !name.isEmpty, let converter: iconv_t = iconv_open("UTF-8", name),
      converter != iconv_t(bitPattern: -1)
    else {
      throw QueryError(
        .argument, "unknown encoding \(name.quoted)", hint: "`iconv -l` lists the names, such as windows-1251"
      )
    }
    return converter
  }
}

extension QueryError {
  /// Text is not in the encoding that it was read in.
  static func encoding(_ message: String) -> QueryError {
    QueryError(
      .invalidData, message,
      hint:
        "save the file as UTF-8, or name its encoding: windows-1252 (Western), windows-1250 (Central European), "
        + "windows-1251 (Cyrillic), macintosh, shift_jis, gb18030 or utf-16le"
    ).remedied(by: .encoding(nil))
  }
}
