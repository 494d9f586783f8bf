extension ParseSchema {
  /// The schema that stored objects show.
  package init(learningFrom objects: some Sequence<Document>) {
    self.init()
    for object in objects {
      storesPointersAsIDs = object.origin?.storesPointersAsIDs == true
      object.withPacked { learn(from: $0) }
    }
  }

  /// Takes in the fields of one stored object: `_p_owner` shows the pointer `owner`.
  package mutating func learn(from object: PackedValue) {
    for (key, value) in object.fields {
      if key.starts(with: "_p_".utf8) {
        let name = key.part(3..<key.count).string
        if case .pointer(_?) = learntTypes[name] { continue }
        learntTypes[name] = .pointer(targetClass: ParsePointer.parts(ofStored: value)?.className.string)
      } else if key.first != UInt8(ascii: "_"), value.kind != .null {
        let (name, type) = (key.string, ParseFieldType(guessedFrom: value))
        let known = learntTypes[name]
        if known != type, known?.isPointer != true { learntTypes[name] = known == nil ? type : .unknown }
      }
    }
  }
}

extension ParseFieldType {
  /// The type that a stored value most likely has. A file cannot be told from its name, and so is a string.
  package init(guessedFrom value: PackedValue) {
    switch value.kind {
    case .string: self = .string
    case .int32, .int64, .double, .decimal: self = .number
    case .bool: self = .boolean
    case .date: self = .date
    case .binary: self = .bytes
    case .array:
      let pair = PlanarPoint(pair: value, allowingMore: false)
      self = pair?.isOnEarth == true ? .geoPoint : .array
    case .document: self = value["type"]?.equals(literal: "Polygon") == true ? .polygon : .object
    case .null, .pattern, .minKey, .maxKey, .timestamp, .objectID: self = .unknown
    }
  }
}

extension ParseQuery {
  /// The top-level names in the constraints, the order and the keys whose type ``schema`` does not give.
  package var untypedKeys: [String] {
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
