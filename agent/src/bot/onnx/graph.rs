//! Builds a graph one operator at a time. A value is known by its name.

use std::ops::Range;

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
        self.add_node("Identity", &[value], Vec::new(), name.to_owned());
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
        self.node_with(
            operator,
            inputs,
            attributes.iter().map(|&(name, value)| Attribute::integer(name, value)).collect(),
        )
    }

    fn node_with(&mut self, operator: &str, inputs: &[&str], attributes: Vec<Attribute>) -> String {
        let output = format!("{}_{}", operator.to_lowercase(), self.node.len());
        self.add_node(operator, inputs, attributes, output.clone());
        output
    }

    pub fn cast(&mut self, value: &str, to: Element) -> String {
        self.op_with("Cast", &[value], &[("to", to as i64)])
    }

    /// A part of the second dimension.
    pub fn columns(&mut self, value: &str, range: Range<usize>) -> String {
        let [start, end, axis] = [("start", range.start), ("end", range.end), ("axis", 1)]
            .map(|(name, bound)| self.argument(name, &[bound]));
        self.op("Slice", &[value, &start, &end, &axis])
    }

    /// The first dimension stays as it is, and the others become these.
    pub fn reshaped(&mut self, value: &str, dimensions: &[usize]) -> String {
        let shape = self.argument("shape", &[&[0], dimensions].concat());
        self.op("Reshape", &[value, &shape])
    }

    pub fn transposed(&mut self, value: &str, order: &[i64]) -> String {
        self.node_with("Transpose", &[value], vec![Attribute::integers("perm", order)])
    }

    pub fn sum_over(&mut self, value: &str, axis: usize) -> String {
        let axes = self.argument("axes", &[axis]);
        self.op_with("ReduceSum", &[value, &axes], &[("keepdims", 0)])
    }

    pub fn max_over(&mut self, value: &str, axis: i64) -> String {
        self.node_with(
            "ReduceMax",
            &[value],
            vec![Attribute::integers("axes", &[axis]), Attribute::integer("keepdims", 0)],
        )
    }

    /// A 3×3 filter and a bias for each channel, with zeros around the image.
    pub fn depthwise(&mut self, image: &str, [filters, bias]: [&str; 2], channels: usize) -> String {
        let attributes =
            vec![Attribute::integer("group", channels as i64), Attribute::integers("pads", &[1; 4])];
        self.node_with("Conv", &[image, filters, bias], attributes)
    }

    /// Bounds that only the next node reads.
    fn argument(&mut self, name: &str, values: &[usize]) -> String {
        self.bounds(&format!("{name}_{}", self.node.len()), values)
    }

    fn constant(&mut self, name: &str, element: Element, shape: &[usize], raw_data: Vec<u8>) -> String {
        let dims = shape.iter().map(|&size| size as i64).collect();
        self.initializer.push(Tensor { dims, data_type: element as i32, name: name.to_owned(), raw_data });
        name.to_owned()
    }

    fn add_node(&mut self, operator: &str, inputs: &[&str], attribute: Vec<Attribute>, output: String) {
        self.node.push(Node {
            input: inputs.iter().map(|&input| input.to_owned()).collect(),
            output: vec![output.clone()],
            name: output,
            op_type: operator.to_owned(),
            attribute,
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
