//! Builds a graph one operator at a time. A value is known by its name.

use super::proto::{Attribute, Dimension, Element, Graph, Node, Shape, Tensor, TensorType, Type, ValueInfo};
use crate::Precision;

impl Graph {
    /// Declares an input whose first dimension is the batch.
    pub fn add_input(&mut self, name: &str, element: Element, shape: &[usize]) -> String {
        self.input.push(batched(name, element, shape));
        name.to_owned()
    }

    /// Declares `value` a float output with `width` entries for each member of the batch.
    pub fn add_output(&mut self, name: &str, value: &str, width: usize) {
        self.add_node("Identity", &[value], &[], name.to_owned());
        self.output.push(batched(name, Element::Float, &[width]));
    }

    pub fn floats(&mut self, name: &str, shape: &[usize], values: &[f32]) -> String {
        self.constant(name, Element::Float, shape, Precision::Full.encode(values))
    }

    /// A table of indices, as 32-bit integers.
    pub fn indices(
        &mut self,
        name: &str,
        shape: &[usize],
        values: impl IntoIterator<Item = usize>,
    ) -> String {
        let bytes = values.into_iter().flat_map(|value| (value as i32).to_le_bytes()).collect();
        self.constant(name, Element::Int32, shape, bytes)
    }

    /// A list of 64-bit integers, which is how operators take axes and bounds.
    pub fn bounds(&mut self, name: &str, values: &[usize]) -> String {
        let bytes = values.iter().flat_map(|&value| (value as i64).to_le_bytes()).collect();
        self.constant(name, Element::Int64, &[values.len()], bytes)
    }

    pub fn op(&mut self, operator: &str, inputs: &[&str]) -> String {
        self.op_with(operator, inputs, &[])
    }

    pub fn op_with(&mut self, operator: &str, inputs: &[&str], attributes: &[(&str, i64)]) -> String {
        let output = format!("{}_{}", operator.to_lowercase(), self.node.len());
        self.add_node(operator, inputs, attributes, output.clone());
        output
    }

    pub fn cast(&mut self, value: &str, to: Element) -> String {
        self.op_with("Cast", &[value], &[("to", to as i64)])
    }

    /// The first `count` columns of a matrix.
    pub fn leading_columns(&mut self, name: &str, matrix: &str, count: usize) -> String {
        let [start, end, axis] = [("start", 0), ("end", count), ("axis", 1)]
            .map(|(bound, value)| self.bounds(&format!("{name}.{bound}"), &[value]));
        self.op("Slice", &[matrix, &start, &end, &axis])
    }

    fn constant(&mut self, name: &str, element: Element, shape: &[usize], raw_data: Vec<u8>) -> String {
        let dims = shape.iter().map(|&size| size as i64).collect();
        self.initializer.push(Tensor { dims, data_type: element as i32, name: name.to_owned(), raw_data });
        name.to_owned()
    }

    fn add_node(&mut self, operator: &str, inputs: &[&str], attributes: &[(&str, i64)], output: String) {
        let attribute = |&(name, value): &(&str, i64)| Attribute {
            name: name.to_owned(),
            value,
            kind: Attribute::INTEGER,
        };
        self.node.push(Node {
            input: inputs.iter().map(|&input| input.to_owned()).collect(),
            output: vec![output.clone()],
            name: output,
            op_type: operator.to_owned(),
            attribute: attributes.iter().map(attribute).collect(),
        });
    }
}

fn batched(name: &str, element: Element, shape: &[usize]) -> ValueInfo {
    let batch = Dimension { dim_value: None, dim_param: Some("batch".to_owned()) };
    let fixed = shape.iter().map(|&size| Dimension { dim_value: Some(size as i64), dim_param: None });
    let shape = Shape { dim: std::iter::once(batch).chain(fixed).collect() };
    ValueInfo {
        name: name.to_owned(),
        kind: Type { tensor_type: TensorType { elem_type: element as i32, shape } },
    }
}
