import GeoQuery

extension SpecRequest {
  /// Reads the `request` of a case.
  init(_ node: YAMLNode) throws(YAMLError) {
    try node.requireKeys(among: ["method", "path", "headers", "body"], in: "request")
    self.init(path: try node.required("path", in: "request").text("path"), body: node["body"]?.value)
    method = try node["method"]?.text("method") ?? method
    if let given = node["headers"] {
      guard let entries = given.entries else { throw given.mismatch("headers", "keys and values") }
      for entry in entries {
        // As written, since a key of digits is no number.
        let value = entry.value.isNull ? nil : entry.value.spelling
        guard let value else { throw entry.value.mismatch("the header \(entry.key.quoted)", "text") }
        headers.append((entry.key, value))
      }
    }
    // Variables are checked once their values are known.
    var sample = self
    if path.hasPrefix("${") { sample.path = "/" }
    if method.hasPrefix("${") { sample.method = "GET" }
    do {
      try sample.checkSyntax()
    } catch {
      throw YAMLError(error.recoded(as: .syntax), line: node.line)
    }
  }
}

extension ExpectedReply {
  /// Reads the `expect` of a case that has a request. It is `nil` if there is still something to record.
  init?(_ node: YAMLNode?, allowsBlanks: Bool) throws(YAMLError) {
    guard let node, !node.isNull else { return nil }
    try node.requireKeys(among: ["status", "body", "anyOrder", "code"], in: "the expect of a request")
    let given = ["status", "body", "code"].compactMap { node[$0] }
    guard !given.isEmpty, !(allowsBlanks && given.contains(where: \.isNull)) else { return nil }
    self.init(code: node["code"]?.value, body: node["body"]?.value)
    if let node = node["status"] {
      status = node.scalar?.intValue
      guard let status, (100...599).contains(status) else {
        throw node.mismatch("status", "a whole number from 100 to 599")
      }
    }
    if let node = node["code"], code?.intValue == nil, code?.stringValue == nil {
      throw node.mismatch("code", "Parse's error code or Kinvey's error name")
    }
    if let node = node["anyOrder"] {
      guard let flag = node.scalar?.boolValue else { throw node.mismatch("anyOrder", "true or false") }
      anyOrder = flag
    }
  }
}
