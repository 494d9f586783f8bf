import GeoQuery

extension SpecRequest {
  /// Reads the request of an access log's line, in the common or the combined format.
  ///
  /// Only the quoted request line is read, so fields that a server adds before or after it do no harm.
  init?(logLine line: some Collection<UInt8>) {
    var rest = Array(line)[...]
    while let quote = rest.firstIndex(of: UInt8(ascii: "\"")) {
      rest = rest[(quote + 1)...]
      let method = rest.prefix { $0 &- 65 < 26 }
      guard method.count >= 3, rest.dropFirst(method.count).first == UInt8(ascii: " ") else { continue }
      // Some servers leave a quote in the address as it is, so the version marks the end.
      rest = rest.dropFirst(method.count + 1)
      let end = rest.indices.first {
        rest[$0] == UInt8(ascii: " ") && rest[$0...].starts(with: " HTTP/".utf8)
      }
      guard let end else { return nil }
      self.init(
        method: String(decoding: method, as: UTF8.self), url: Self.unescaped(rest[..<end]))
      return
    }
    return nil
  }

  /// Reads a line of Heroku's router, which has `method=GET path="…" host=…`.
  init?(routerLine line: Bytes) {
    let words = line.split(separator: UInt8(ascii: " "))
    guard let place = words.dropLast().firstIndex(where: { $0.starts(with: "method=".utf8) }),
      words[place + 1].starts(with: "path=\"".utf8),
      let last = words[(place + 1)...].first(where: { $0.last == UInt8(ascii: "\"") }),
      case let start = words[place + 1].startIndex + 6, start < last.endIndex
    else { return nil }
    self.init(
      method: String(decoding: words[place].dropFirst(7), as: UTF8.self),
      url: Self.unescaped(ArraySlice(line[start..<last.endIndex - 1])))
  }

  /// Reads an entry of Parse Server's JSON log, which has each request under `verbose`.
  init?(serverLogEntry entry: Document) {
    guard let method = entry["method"]?.stringValue, let url = entry["url"]?.stringValue else { return nil }
    self.init(method: method.uppercased(), url: Array(url.utf8))
    headers = (entry["headers"]?.documentValue ?? [:]).compactMap { name, value in
      value.stringValue.map { (name, $0) }
    }
    guard var fields = entry["body"]?.documentValue, !fields.isEmpty else { return }
    // The server logs the method that `_method` gave.
    if self.method == "GET" { (self.method, fields["_method"]) = ("POST", "GET") }
    body = .document(fields)
  }

  /// A request for a path or a whole URL. The scheme and the host, with any password, are dropped.
  init(method: String, url: [UInt8]) {
    var path = url[...]
    if path.first != UInt8(ascii: "/"), let scheme = path.firstRange(of: "://".utf8) {
      path = path[scheme.upperBound...].drop { !"/?".utf8.contains($0) }
    }
    self.init(method: method, path: path.prefix { $0 != UInt8(ascii: "#") }.urlSafe)
  }

  /// Undoes nginx's `\x22` and Apache's `\"` and `\\`.
  private static func unescaped(_ text: ArraySlice<UInt8>) -> [UInt8] {
    var (rest, bytes) = (text, [UInt8]())
    while let byte = rest.popFirst() {
      guard byte == UInt8(ascii: "\\"), let next = rest.first else {
        bytes.append(byte)
        continue
      }
      let digits = rest.dropFirst().prefix(2).compactMap(\.hexValue)
      if next == UInt8(ascii: "x"), digits.count == 2 {
        bytes.append(digits[0] << 4 | digits[1])
        rest = rest.dropFirst(3)
      } else {
        bytes.append(next == UInt8(ascii: "\"") || next == byte ? rest.removeFirst() : byte)
      }
    }
    return bytes
  }
}
