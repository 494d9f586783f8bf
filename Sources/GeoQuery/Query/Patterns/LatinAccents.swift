/// Builds the patterns of `[d]`, in which a Latin letter stands for all its accented forms.
enum LatinAccents {
  /// A pattern for `text` that ignores accents on Latin letters, composed or written with combining marks.
  static func pattern(for text: String, ignoringCase: Bool) -> String {
    var pattern = ""
    var followsLetter = false
    for scalar in text.unicodeScalars {
      if followsLetter, scalar.properties.generalCategory == .nonspacingMark { continue }
      let family = family(of: scalar, ignoringCase: ignoringCase)
      pattern += family.map { "[\($0)]\\p{M}*" } ?? TextPattern.escape(String(scalar))
      followsLetter = family != nil
    }
    return pattern
  }

  private static func family(of scalar: Unicode.Scalar, ignoringCase: Bool) -> Substring? {
    let families = Accents.latinFamilies
    guard let own = families[scalar] else { return nil }
    guard ignoringCase, let small = own.lowercased().unicodeScalars.first, let family = families[small] else {
      return own
    }
    // Small letters have every form that capitals have but İ, which does not fold.
    return small == "i" ? family + "İ" : family
  }
}
