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

  /// Takes in what an object in Parse's REST form states.
  package mutating func note(restObject object: PackedValue) {
    for (key, value) in object.fields where value.isContainer {
      let name = value["__type"].flatMap { $0.kind == .string ? $0.contents : nil }
      if value.kind == .array {
        stated[key.string] = .array
      } else if name?.equals(literal: "GeoPoint") == true {
        stated[key.string] = .geoPoint
      } else if name?.equals(literal: "Relation") == true, let target = value["className"],
        target.kind == .string
      {
        stated[key.string] = .relation(targetClass: target.contents.string)
      } else if name?.equals(literal: "File") == true {
        stated[key.string] = .file
        guard fileURLPrefixes.count < 2, let url = value["url"], url.kind == .string,
          let slash = url.contents.lastIndex(of: UInt8(ascii: "/"))
        else { continue }
        fileURLPrefixes.insert(url.contents.part(0..<slash + 1).string)
      } else if name == nil, !key.equals(literal: "ACL") {
        stated[key.string] = .object
      }
    }
  }

  /// Adds what other objects of the class state.
  package mutating func merge(_ other: FieldTypes) {
    stated.merge(other.stated) { first, _ in first }
    fileURLPrefixes.formUnion(other.fileURLPrefixes)
  }

  /// The start of every File's `url`, if they all have the same.
  package var fileURLPrefix: String? { fileURLPrefixes.count == 1 ? fileURLPrefixes.first : nil }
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
