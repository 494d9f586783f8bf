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
    guard let own = families[scalar] else { return nil }
    guard ignoringCase, let small = own.lowercased().unicodeScalars.first, let family = families[small] else {
      return own
    }
    // Small letters have every form that capitals have but İ, which does not fold.
    return small == "i" ? family + "İ" : family
  }

  private static let families = Dictionary(
    uniqueKeysWithValues: table.split(whereSeparator: \.isWhitespace).flatMap { family in
      family.unicodeScalars.map { ($0, family) }
    })

  /// Each letter, then the characters whose canonical decomposition in Unicode starts with it.
  private static let table = """
    AÀÁÂÃÄÅĀĂĄǍǞǠǺȀȂȦḀẠẢẤẦẨẪẬẮẰẲẴẶ BḂḄḆ CÇĆĈĊČḈ DĎḊḌḎḐḒ EÈÉÊËĒĔĖĘĚȄȆȨḔḖḘḚḜẸẺẼẾỀỂỄỆ FḞ GĜĞĠĢǦǴḠ
    HĤȞḢḤḦḨḪ IÌÍÎÏĨĪĬĮİǏȈȊḬḮỈỊ JĴ KĶǨḰḲḴ LĹĻĽḶḸḺḼ MḾṀṂ NÑŃŅŇǸṄṆṈṊ
    OÒÓÔÕÖŌŎŐƠǑǪǬȌȎȪȬȮȰṌṎṐṒỌỎỐỒỔỖỘỚỜỞỠỢ PṔṖ RŔŖŘȐȒṘṚṜṞ SŚŜŞŠȘṠṢṤṦṨ TŢŤȚṪṬṮṰ
    UÙÚÛÜŨŪŬŮŰŲƯǓǕǗǙǛȔȖṲṴṶṸṺỤỦỨỪỬỮỰ VṼṾ WŴẀẂẄẆẈ XẊẌ YÝŶŸȲẎỲỴỶỸ ZŹŻŽẐẒẔ
    aàáâãäåāăąǎǟǡǻȁȃȧḁạảấầẩẫậắằẳẵặ bḃḅḇ cçćĉċčḉ dďḋḍḏḑḓ eèéêëēĕėęěȅȇȩḕḗḙḛḝẹẻẽếềểễệ fḟ gĝğġģǧǵḡ
    hĥȟḣḥḧḩḫẖ iìíîïĩīĭįǐȉȋḭḯỉị jĵǰ kķǩḱḳḵ lĺļľḷḹḻḽ mḿṁṃ nñńņňǹṅṇṉṋ
    oòóôõöōŏőơǒǫǭȍȏȫȭȯȱṍṏṑṓọỏốồổỗộớờởỡợ pṕṗ rŕŗřȑȓṙṛṝṟ sśŝşšșṡṣṥṧṩ tţťțṫṭṯṱẗ
    uùúûüũūŭůűųưǔǖǘǚǜȕȗṳṵṷṹṻụủứừửữự vṽṿ wŵẁẃẅẇẉẘ xẋẍ yýÿŷȳẏẙỳỵỷỹ zźżžẑẓẕ ÆǢǼ ØǾ æǣǽ øǿ ſẛ ƷǮ ʒǯ Q q
    """
}
