import GeoQuery

/// Finds the constraints that Parse Server answers wrongly or fails on, where the reader would answer rightly.
///
/// A shipped app may depend on the old server's reply, so these are declined.
struct ServerBugs {
  let schema: ParseSchema
  /// Whether the request asks for a count.
  let counts: Bool

  func decline(_ constraints: Document) throws(Declined) {
    if let construct = bug(in: constraints, isTop: true, isUnderNor: false) {
      throw Declined("Parse Server has an answer of its own to \(construct)")
    }
  }

  private func bug(in object: Document, isTop: Bool, isUnderNor: Bool) -> String? {
    var norCount = 0
    for (key, constraint) in object {
      if key == "$nor" || constraint.documentValue?["$containedBy"] != nil { norCount += 1 }
      if norCount > 1 { return "$containedBy beside $nor or another $containedBy" }
      if key == "$or" || key == "$and" || key == "$nor" {
        for case .document(let part) in constraint.arrayValue ?? [] {
          if let bug = bug(in: part, isTop: false, isUnderNor: isUnderNor || key == "$nor") { return bug }
        }
      } else if key == "$relatedTo" {
        if isUnderNor || object["$or"] != nil { return "$relatedTo beside $or or under $nor" }
      } else if let bug = bug(in: constraint, on: key, isTop: isTop, isUnderNor: isUnderNor) {
        return bug
      }
    }
    return nil
  }

  private func bug(in constraint: Value, on key: String, isTop: Bool, isUnderNor: Bool) -> String? {
    let type = schema.type(of: key)
    if type?.isRelation == true, isUnderNor { return "a Relation under $nor" }
    guard let object = constraint.documentValue else {
      return type?.isPointer == true && constraint.stringValue != nil
        ? "a pointer that equals a bare id" : nil
    }
    for (name, operand) in object where name.hasPrefix("$") {
      if !isTop, object["__type"] != nil { return "an operator beside a typed value under $or, $and or $nor" }
      if key == "createdAt" || key == "updatedAt", name != "$exists", name != "$regex",
        (operand.arrayValue ?? [operand]).contains(where: { $0.stringValue != nil })
      {
        return "a timestamp that is compared with text"
      }
      switch name {
      case "$nearSphere" where counts && object["$maxDistance"] == nil:
        return "a count of near without $maxDistance"
      case "$containedBy" where object.count > 1: return "$containedBy beside another operator"
      case "$in", "$nin":
        if type != .array,
          operand.arrayValue?.contains(where: { $0.documentValue?["__type"] == "GeoPoint" }) == true
        {
          return "a list of GeoPoints"
        }
      default: break
      }
    }
    return nil
  }
}
