extension FieldTypes {
  /// Takes in the fields of one stored document. A field whose values disagree is ``FieldType/unknown``.
  package mutating func infer(from document: Document) {
    document.withPacked { fields in
      for (key, value) in fields.fields where value.kind != .null || key.starts(with: "_p_".utf8) {
        if key.starts(with: "_p_".utf8) {
          let name = key.part(3..<key.count).string
          if case .pointer(_?) = byName[name] { continue }
          byName[name] = .pointer(targetClass: ParsePointer.parts(ofStored: value)?.className.string)
        } else if key.first != UInt8(ascii: "_") {
          let (name, type) = (key.string, FieldType(guessedFrom: value))
          let known = byName[name]
          if known != type, known?.isPointer != true { byName[name] = known == nil ? type : .unknown }
        }
      }
    }
  }
}

extension ParseQuery {
  /// The top-level names in the constraints, the order and the keys whose type ``schema`` does not give.
  var untypedKeys: [String] {
    var names = Set<String>()
    func add(_ key: String) { names.insert(String(key.prefix { $0 != "." })) }
    var open = [self.where]
    while let constraints = open.popLast() {
      for (key, value) in constraints {
        if key.hasPrefix("$") {
          open += value.arrayValue?.compactMap(\.documentValue) ?? []
        } else {
          add(key)
        }
      }
    }
    for key in order.commaSeparatedItems { add(key.hasPrefix("-") ? String(key.dropFirst()) : key) }
    for key in (keys ?? []) + excludeKeys { add(key) }
    return names.subtracting(schema.keys + ParseSchema.storageNames.map(\.key) + [""]).sorted()
  }
}
