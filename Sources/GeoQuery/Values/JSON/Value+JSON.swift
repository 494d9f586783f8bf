extension Value: CustomStringConvertible {
  /// Reads Extended JSON, canonical or relaxed. `5` is an integer and `5.0` a double.
  ///
  /// - Throws: `syntax`, or `limit` past 16 MiB or 100 levels.
  public init(json: String) throws(QueryError) {
    self = try json.withBytes { bytes throws(QueryError) in try Value(jsonBytes: bytes) }
  }

  /// Reads one whole JSON text. An error carries the text, for its caret.
  package init(jsonBytes text: Bytes, maxBytes: Int = Limits.maxBytes, maxDepth: Int = Limits.maxDepth)
    throws(QueryError)
  {
    guard text.count <= maxBytes else { throw Limits.tooLarge("the JSON") }
    var parser = JSONParser(text, maxDepth: maxDepth)
    var writer = PackedWriter(capacity: text.count + 64)
    do {
      try parser.parseValue(into: &writer)
      try parser.expectEnd()
    } catch {
      var error = error
      if error.code == .syntax { error.source = text.string }
      throw error
    }
    let storage = DocumentStorage(writer)
    self.init(storage.writer.value(at: 0), in: storage)
  }

  /// Relaxed Extended JSON on one line.
  public var json: String { json(style: .relaxed) }

  package func json(style: JSONStyle) -> String {
    withPacked { packed in
      var text = ByteBuffer(capacity: packed.size * 2)
      text.appendJSON(packed, style: style)
      return text.string
    }
  }

  /// The same as ``json``.
  public var description: String { json }
}

extension Document: CustomStringConvertible {
  /// Reads an object in Extended JSON, canonical or relaxed.
  ///
  /// - Throws: `syntax`, also for JSON that is no object, or `limit` past 16 MiB or 100 levels.
  public init(json: String) throws(QueryError) {
    let value = try Value(json: json)
    guard case .document(let document) = value else {
      throw QueryError(.syntax, "expected a JSON object, found \(value.typeDescription)")
    }
    self = document
  }

  /// Relaxed Extended JSON on one line.
  public var json: String { Value.document(self).json }

  /// The same as ``json``.
  public var description: String { json }
}
