import GeoQuery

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
      guard !name.isEmpty, Transcoder(from: self) != nil else { throw unknown }
    }
  }

  private var unknown: QueryError {
    QueryError(
      .argument, "unknown encoding \(name.quoted)", hint: "`iconv -l` lists the names, such as windows-1251")
  }

  /// The encoding that a byte-order mark names, or that the NULs of UTF-16 betray.
  init?(evidentIn head: [UInt8]) {
    let pairs = stride(from: 0, to: min(head.count - 1, 200), by: 2).map { (head[$0], head[$0 + 1]) }
    if head.starts(with: Self.utf8Mark) {
      self = .utf8
    } else if head.starts(with: [0xFF, 0xFE])
      || pairs.count(where: { $0 != 0 && $1 == 0 }) * 4 > pairs.count * 3
    {
      self = .utf16LittleEndian
    } else if head.starts(with: [0xFE, 0xFF])
      || pairs.count(where: { $0 == 0 && $1 != 0 }) * 4 > pairs.count * 3
    {
      self = .utf16BigEndian
    } else {
      return nil
    }
  }

  static let utf8Mark: [UInt8] = [0xEF, 0xBB, 0xBF]

  /// The bytes of its shortest character.
  var unitLength: Int {
    let letters = name.filter { $0 != "-" }
    return ["utf32", "ucs4"].contains(where: letters.hasPrefix)
      ? 4 : ["utf16", "ucs2"].contains(where: letters.hasPrefix) ? 2 : 1
  }

  /// The text of `source` in UTF-8.
  func decode(_ source: ByteSource) throws(QueryError) -> ByteSource {
    guard self != .utf8 else { return source }
    guard let transcoder = Transcoder(from: self) else { throw unknown }
    let spool = Spool()
    var text = ByteBuffer()
    try source.rereadable().forEachRun { bytes, isLast throws(QueryError) in
      text.truncate(to: 0)
      let used = transcoder.convert(bytes, isLast: isLast, into: &text)
      try spool.append(text.bytes)
      return used
    }
    return try spool.finish()
  }
}
