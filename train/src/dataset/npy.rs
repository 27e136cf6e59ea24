//! Version 1.0 of NumPy's `.npy` format, as `numpy.lib.format` describes it, for arrays of packed records.

const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
/// NumPy pads the header so that the data is aligned to this.
const ALIGNMENT: usize = 64;

/// A record's fields, each with its name and NumPy's code for its type.
pub(super) fn record_type(fields: &[(&str, &str)]) -> String {
    let fields: Vec<_> = fields.iter().map(|(name, code)| format!("('{name}', '{code}')")).collect();
    format!("[{}]", fields.join(", "))
}

/// All that comes before the data.
pub(super) fn header(kind: &str, shape: &[usize]) -> Vec<u8> {
    let sizes: String = shape.iter().map(|size| format!("{size}, ")).collect();
    let text = format!("{{'descr': {kind}, 'fortran_order': False, 'shape': ({sizes}), }}");
    let before = MAGIC.len() + size_of::<u16>();
    let len = (before + text.len() + 1).next_multiple_of(ALIGNMENT) - before;
    [MAGIC, &(len as u16).to_le_bytes(), format!("{text:width$}\n", width = len - 1).as_bytes()].concat()
}

/// Text as a field of `width` bytes.
pub(super) fn put_text(bytes: &mut Vec<u8>, text: &str, width: usize) {
    bytes.extend(text.bytes().chain(std::iter::repeat(0)).take(width));
}

/// Reads the fields of records in turn.
pub(super) struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    /// `None` unless the file has this header.
    pub fn after(header: &[u8], file: &'a [u8]) -> Option<Self> {
        file.strip_prefix(header).map(Self)
    }

    pub fn number<T, const N: usize>(&mut self, read: fn([u8; N]) -> T) -> Option<T> {
        let (bytes, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(read(*bytes))
    }

    pub fn text(&mut self, width: usize) -> Option<String> {
        Some(str::from_utf8(self.0.split_off(..width)?).ok()?.trim_end_matches('\0').to_owned())
    }
}
