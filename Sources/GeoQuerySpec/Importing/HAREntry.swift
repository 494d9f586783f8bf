import GeoQuery

extension SpecRequest {
  /// Reads the `request` of an entry in an HTTP Archive.
  init?(archived request: Document) {
    guard let method = request["method"]?.stringValue, let url = request["url"]?.stringValue
    else { return nil }
    self.init(method: method.uppercased(), url: Array(url.utf8))
    for header in (request["headers"]?.arrayValue ?? []).compactMap(\.documentValue) {
      guard let name = header["name"]?.stringValue, let value = header["value"]?.stringValue,
        self.header(name.lowercased()) == nil
      else { continue }
      headers.append((name, value))
    }
    guard let posted = request["postData"]?.documentValue, var text = posted["text"]?.stringValue,
      !text.isEmpty
    else { return }
    if posted["encoding"] == "base64" || posted["_encoding"] == "base64", let bytes = Base64.decode(text) {
      text = String(decoding: bytes, as: UTF8.self)
    }
    body = (try? Value(json: text)) ?? .string(text)
    if header("content-type") == nil, let type = posted["mimeType"]?.stringValue, !type.isEmpty {
      headers.append(("Content-Type", type))
    }
  }
}
