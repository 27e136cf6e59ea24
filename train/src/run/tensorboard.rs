//! TensorBoard's event files: `Event` protocol buffers in TFRecord frames.

use prost::Message;

use super::metrics::Metrics;

/// TensorBoard looks for `tfevents` in the name.
pub(super) const FILE: &str = "events.out.tfevents.evenboard";

#[derive(Message)]
struct Event {
    #[prost(double, tag = "1")]
    wall_time: f64,
    #[prost(int64, tag = "2")]
    step: i64,
    #[prost(string, optional, tag = "3")]
    file_version: Option<String>,
    #[prost(message, optional, tag = "5")]
    summary: Option<Summary>,
}

#[derive(Message)]
struct Summary {
    #[prost(message, repeated, tag = "1")]
    values: Vec<Scalar>,
}

#[derive(Message)]
struct Scalar {
    #[prost(string, tag = "1")]
    tag: String,
    #[prost(float, optional, tag = "2")]
    simple_value: Option<f32>,
}

/// The record that a file opens with. `began` is in seconds since 1970.
pub(super) fn header(began: f64) -> Vec<u8> {
    frame(&Event { wall_time: began, step: 0, file_version: Some("brain.Event:2".to_owned()), summary: None })
}

/// One line of metrics, with the number of games as its step.
pub(super) fn record(metrics: &Metrics, began: f64) -> Vec<u8> {
    let values =
        metrics.scalars().into_iter().map(|(tag, value)| Scalar { tag, simple_value: Some(value as f32) });
    let summary = Some(Summary { values: values.collect() });
    frame(&Event {
        wall_time: began + metrics.seconds,
        step: metrics.games as i64,
        file_version: None,
        summary,
    })
}

fn frame(event: &Event) -> Vec<u8> {
    let checksum =
        |bytes: &[u8]| crc32c::crc32c(bytes).rotate_right(15).wrapping_add(0xA282_EAD8).to_le_bytes();
    let payload = event.encode_to_vec();
    let length = (payload.len() as u64).to_le_bytes();
    [&length[..], &checksum(&length), &payload, &checksum(&payload)].concat()
}
