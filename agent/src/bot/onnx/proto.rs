//! The messages of ONNX's protobuf schema that we write or read, with only the fields that we use.

use prost::Message;

/// The element types of tensors, by their numbers in the schema.
#[derive(Clone, Copy)]
pub(super) enum Element {
    Float = 1,
    Int8 = 3,
    Int32 = 6,
    Int64 = 7,
    Bool = 9,
}

#[derive(Message)]
pub(super) struct Model {
    #[prost(int64, tag = "1")]
    pub ir_version: i64,
    #[prost(string, tag = "2")]
    pub producer_name: String,
    #[prost(string, tag = "3")]
    pub producer_version: String,
    #[prost(message, required, tag = "7")]
    pub graph: Graph,
    #[prost(message, repeated, tag = "8")]
    pub opset_import: Vec<OperatorSet>,
    #[prost(message, repeated, tag = "14")]
    pub metadata_props: Vec<Entry>,
}

/// Any model, with its graph left unread.
#[derive(Message)]
pub(in crate::bot) struct Envelope {
    #[prost(bytes = "vec", tag = "7")]
    pub graph: Vec<u8>,
    #[prost(message, repeated, tag = "14")]
    pub metadata_props: Vec<Entry>,
}

/// The inputs and outputs of any graph.
#[derive(Message)]
pub(in crate::bot) struct Interface {
    #[prost(message, repeated, tag = "11")]
    input: Vec<ValueInfo>,
    #[prost(message, repeated, tag = "12")]
    output: Vec<ValueInfo>,
    #[prost(message, repeated, tag = "5")]
    initializer: Vec<TensorPlace>,
}

/// Of a `TensorProto`, only where its numbers are.
#[derive(Message)]
struct TensorPlace {
    #[prost(int32, tag = "14")]
    data_location: i32,
}

impl Interface {
    pub fn has_external_weights(&self) -> bool {
        const EXTERNAL: i32 = 1;
        self.initializer.iter().any(|tensor| tensor.data_location == EXTERNAL)
    }

    pub fn has_input(&self, name: &str) -> bool {
        self.input.iter().any(|input| input.name == name)
    }

    /// The sizes of an input or an output after that of the batch, each if it is fixed.
    pub fn row_shape(&self, name: &str) -> Option<Vec<Option<i64>>> {
        let value = self.input.iter().chain(&self.output).find(|value| value.name == name)?;
        Some(value.kind.tensor_type.shape.dim.iter().skip(1).map(|size| size.dim_value).collect())
    }
}

#[derive(Message)]
pub(super) struct OperatorSet {
    #[prost(int64, tag = "2")]
    pub version: i64,
}

#[derive(Message)]
pub(in crate::bot) struct Entry {
    #[prost(string, tag = "1")]
    pub key: String,
    #[prost(string, tag = "2")]
    pub value: String,
}

#[derive(Message)]
pub(super) struct Graph {
    #[prost(message, repeated, tag = "1")]
    pub node: Vec<Node>,
    #[prost(string, tag = "2")]
    pub name: String,
    #[prost(message, repeated, tag = "5")]
    pub initializer: Vec<Tensor>,
    #[prost(message, repeated, tag = "11")]
    pub input: Vec<ValueInfo>,
    #[prost(message, repeated, tag = "12")]
    pub output: Vec<ValueInfo>,
}

#[derive(Message)]
pub(super) struct Node {
    #[prost(string, repeated, tag = "1")]
    pub input: Vec<String>,
    #[prost(string, repeated, tag = "2")]
    pub output: Vec<String>,
    #[prost(string, tag = "3")]
    pub name: String,
    #[prost(string, tag = "4")]
    pub op_type: String,
    #[prost(message, repeated, tag = "5")]
    pub attribute: Vec<Attribute>,
}

/// An attribute that is one integer, or a list of them.
#[derive(Message)]
pub(super) struct Attribute {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(int64, optional, tag = "3")]
    pub value: Option<i64>,
    #[prost(int64, repeated, packed = "false", tag = "8")]
    pub values: Vec<i64>,
    #[prost(int32, tag = "20")]
    pub kind: i32,
}

impl Attribute {
    const INTEGER: i32 = 2;
    const INTEGERS: i32 = 7;

    pub fn integer(name: &str, value: i64) -> Self {
        Self { name: name.to_owned(), value: Some(value), values: Vec::new(), kind: Self::INTEGER }
    }

    pub fn integers(name: &str, values: &[i64]) -> Self {
        Self { name: name.to_owned(), value: None, values: values.to_vec(), kind: Self::INTEGERS }
    }
}

#[derive(Message)]
pub(super) struct Tensor {
    #[prost(int64, repeated, packed = "false", tag = "1")]
    pub dims: Vec<i64>,
    #[prost(int32, tag = "2")]
    pub data_type: i32,
    #[prost(string, tag = "8")]
    pub name: String,
    #[prost(bytes = "vec", tag = "9")]
    pub raw_data: Vec<u8>,
}

#[derive(Message)]
pub(super) struct ValueInfo {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, required, tag = "2")]
    pub kind: Type,
}

#[derive(Message)]
pub(super) struct Type {
    #[prost(message, required, tag = "1")]
    pub tensor_type: TensorType,
}

#[derive(Message)]
pub(super) struct TensorType {
    #[prost(int32, tag = "1")]
    pub elem_type: i32,
    #[prost(message, required, tag = "2")]
    pub shape: Shape,
}

#[derive(Message)]
pub(super) struct Shape {
    #[prost(message, repeated, tag = "1")]
    pub dim: Vec<Dimension>,
}

/// Either a fixed size or the name of a free one.
#[derive(Message)]
pub(super) struct Dimension {
    #[prost(int64, optional, tag = "1")]
    pub dim_value: Option<i64>,
    #[prost(string, optional, tag = "2")]
    pub dim_param: Option<String>,
}
