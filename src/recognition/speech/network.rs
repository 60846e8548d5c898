//! Whisper's network: a transformer that encodes a spectrogram, and one that gives the next token of its text.
//!
//! A sequence is a matrix with a row for each position.

use std::path::Path;

use rten::BufferPool;
use rten::ops::{Padding, conv, layer_normalization, matmul};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::prelude::*;
use rten_tensor::{Tensor, TensorView};
use rten_vecmath::{Gelu, Softmax};
use serde::Deserialize;

use super::weights::{Weights, read_json};
use crate::jobs::Progress;
use crate::recognition::RecognitionError;

type Result<T> = std::result::Result<T, RecognitionError>;

/// Every attention head of every Whisper model has this many dimensions.
const HEAD_SIZE: usize = 64;

/// The weights and the bias of a linear layer, a convolution or a normalisation.
struct Layer {
    weight: Tensor,
    bias: Option<Tensor>,
}

impl Layer {
    fn load(weights: &Weights, name: &str) -> Result<Self> {
        let bias = format!("{name}.bias");
        let bias = weights.has(&bias).then(|| weights.read(&bias)).transpose()?;
        Ok(Self { weight: weights.read(&format!("{name}.weight"))?, bias })
    }

    fn linear(&self, input: &Tensor, pool: &BufferPool) -> Result<Tensor> {
        let mut output = multiply(pool, input.view(), self.weight.transposed())?;
        if let Some(bias) = &self.bias {
            add_to_rows(&mut output, numbers(bias));
        }
        Ok(output)
    }

    fn normalize(&self, input: &Tensor, pool: &BufferPool) -> Result<Tensor> {
        let bias = self.bias.as_ref().map(Tensor::view);
        layer_normalization(pool, input.view(), self.weight.view(), bias, -1, None)
            .map_err(RecognitionError::model)
    }

    fn convolve(&self, input: &Tensor, stride: usize, pool: &BufferPool) -> Result<Tensor> {
        let bias = self.bias.as_ref().map(Tensor::nd_view);
        let output =
            conv(pool, input.view(), self.weight.view(), bias, Padding::from([1, 1]), 1, &[stride], &[1]);
        output.map(gelu).map_err(RecognitionError::model)
    }
}

struct Attention {
    norm: Layer,
    query: Layer,
    key: Layer,
    value: Layer,
    output: Layer,
}

/// The keys and values of the positions that can be attended to, one row after another.
#[derive(Default)]
struct KvCache {
    keys: Vec<f32>,
    values: Vec<f32>,
}

impl Attention {
    fn load(weights: &Weights, name: &str) -> Result<Self> {
        let part = |suffix: &str| Layer::load(weights, &format!("{name}{suffix}"));
        Ok(Self {
            norm: part("_layer_norm")?,
            query: part(".q_proj")?,
            key: part(".k_proj")?,
            value: part(".v_proj")?,
            output: part(".out_proj")?,
        })
    }

    fn append_to_cache(&self, sequence: &Tensor, cache: &mut KvCache, pool: &BufferPool) -> Result<()> {
        cache.keys.extend(self.key.linear(sequence, pool)?.into_data());
        cache.values.extend(self.value.linear(sequence, pool)?.into_data());
        Ok(())
    }

    /// Lets `sequence` attend to itself, and to the earlier positions in `cache`.
    fn attend_to_self(&self, sequence: &mut Tensor, cache: &mut KvCache, pool: &BufferPool) -> Result<()> {
        self.append_to_cache(&self.norm.normalize(sequence, pool)?, cache, pool)?;
        self.attend(sequence, cache, pool)
    }

    fn attend(&self, sequence: &mut Tensor, cache: &KvCache, pool: &BufferPool) -> Result<()> {
        let [length, width] = [sequence.size(0), sequence.size(1)];
        let mut queries = self.query.linear(&self.norm.normalize(sequence, pool)?, pool)?;
        queries.apply(|query| query / (HEAD_SIZE as f32).sqrt());
        let keys = by_head(&cache.keys, width)?;
        let mut scores = multiply(pool, by_head(numbers(&queries), width)?, keys.permuted(&[0, 2, 1]))?;
        for row in numbers_mut(&mut scores).chunks_mut(keys.size(1)) {
            Softmax::new_mut(row).dispatch();
        }
        let heads = multiply(pool, scores.view(), by_head(&cache.values, width)?)?;
        // The scores are by far the largest tensor, and the next layer can use their buffer.
        pool.add(scores.into_data());
        let joined = heads.permuted(&[1, 0, 2]).to_tensor().into_shape([length, width].as_slice());
        add_to_rows(sequence, numbers(&self.output.linear(&joined, pool)?));
        Ok(())
    }
}

struct Block {
    attention: Attention,
    /// Only the decoder has this, which attends to the encoded sound.
    cross_attention: Option<Attention>,
    norm: Layer,
    expand: Layer,
    contract: Layer,
}

impl Block {
    fn load(weights: &Weights, name: &str) -> Result<Self> {
        let is_decoder = name.contains("decoder");
        Ok(Self {
            attention: Attention::load(weights, &format!("{name}.self_attn"))?,
            cross_attention: is_decoder
                .then(|| Attention::load(weights, &format!("{name}.encoder_attn")))
                .transpose()?,
            norm: Layer::load(weights, &format!("{name}.final_layer_norm"))?,
            expand: Layer::load(weights, &format!("{name}.fc1"))?,
            contract: Layer::load(weights, &format!("{name}.fc2"))?,
        })
    }

    fn run(&self, sequence: &mut Tensor, cache: &mut BlockCache, pool: &BufferPool) -> Result<()> {
        self.attention.attend_to_self(sequence, &mut cache.self_attention, pool)?;
        if let Some(cross_attention) = &self.cross_attention {
            cross_attention.attend(sequence, &cache.cross_attention, pool)?;
        }
        let expanded = gelu(self.expand.linear(&self.norm.normalize(sequence, pool)?, pool)?);
        add_to_rows(sequence, numbers(&self.contract.linear(&expanded, pool)?));
        Ok(())
    }
}

#[derive(Default)]
struct BlockCache {
    self_attention: KvCache,
    cross_attention: KvCache,
}

/// What the encoder and the decoder have in common.
struct Transformer {
    positions: Tensor,
    blocks: Vec<Block>,
    norm: Layer,
}

impl Transformer {
    fn load(weights: &Weights, name: &str, block_count: usize) -> Result<Self> {
        let block = |index| Block::load(weights, &format!("{name}.layers.{index}"));
        Ok(Self {
            positions: weights.read(&format!("{name}.embed_positions.weight"))?,
            blocks: (0..block_count).map(block).collect::<Result<_>>()?,
            norm: Layer::load(weights, &format!("{name}.layer_norm"))?,
        })
    }
}

pub struct Network {
    convolutions: [Layer; 2],
    encoder: Transformer,
    embeddings: Layer,
    decoder: Transformer,
}

/// One window of sound, and the tokens that have been given for it so far.
pub struct DecoderState {
    blocks: Vec<BlockCache>,
    position: usize,
}

impl Network {
    pub fn load(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Config {
            encoder_layers: usize,
            decoder_layers: usize,
        }
        let config: Config = read_json(&folder.join("config.json"))?;
        let weights = &Weights::open(&folder.join("model.safetensors"))?;
        Ok(Self {
            convolutions: [
                Layer::load(weights, "model.encoder.conv1")?,
                Layer::load(weights, "model.encoder.conv2")?,
            ],
            encoder: Transformer::load(weights, "model.encoder", config.encoder_layers)?,
            embeddings: Layer::load(weights, "model.decoder.embed_tokens")?,
            decoder: Transformer::load(weights, "model.decoder", config.decoder_layers)?,
        })
    }

    pub fn vocabulary_size(&self) -> usize {
        self.embeddings.weight.size(0)
    }

    pub fn encode(
        &self,
        mut spectrogram: Tensor,
        pool: &BufferPool,
        progress: &Progress,
    ) -> Result<DecoderState> {
        spectrogram.insert_axis(0);
        let [first, second] = &self.convolutions;
        let channels = second.convolve(&first.convolve(&spectrogram, 1, pool)?, 2, pool)?;
        let mut sound = channels.index_axis(0, 0).transposed().to_tensor();
        add_to_rows(&mut sound, numbers(&self.encoder.positions));
        for block in &self.encoder.blocks {
            if progress.is_cancelled() {
                return Err(RecognitionError::Cancelled);
            }
            block.run(&mut sound, &mut BlockCache::default(), pool)?;
        }
        let sound = self.encoder.norm.normalize(&sound, pool)?;
        let mut blocks = Vec::new();
        for attention in self.decoder.blocks.iter().filter_map(|block| block.cross_attention.as_ref()) {
            let mut cache = BlockCache::default();
            attention.append_to_cache(&sound, &mut cache.cross_attention, pool)?;
            blocks.push(cache);
        }
        Ok(DecoderState { blocks, position: 0 })
    }

    /// Takes a token, and returns the logit of each that could follow it.
    pub fn decode(&self, token: usize, state: &mut DecoderState, pool: &BufferPool) -> Result<Vec<f32>> {
        let embedding = row(&self.embeddings.weight, token)?;
        let mut sequence = Tensor::from_data(&[1, embedding.len()], embedding.to_vec());
        add_to_rows(&mut sequence, row(&self.decoder.positions, state.position)?);
        state.position += 1;
        for (block, cache) in self.decoder.blocks.iter().zip(&mut state.blocks) {
            block.run(&mut sequence, cache, pool)?;
        }
        Ok(self.embeddings.linear(&self.decoder.norm.normalize(&sequence, pool)?, pool)?.into_data())
    }
}

pub fn multiply(pool: &BufferPool, a: TensorView, b: TensorView) -> Result<Tensor> {
    matmul(pool, a, b, None).map_err(RecognitionError::model)
}

/// Views rows of this `width` as one narrower matrix for each head.
fn by_head(rows: &[f32], width: usize) -> Result<TensorView<'_>> {
    let shape = [rows.len() / width, width / HEAD_SIZE, HEAD_SIZE];
    Ok(TensorView::try_from_data(&shape, rows).map_err(RecognitionError::model)?.permuted(&[1, 0, 2]))
}

fn row(matrix: &Tensor, index: usize) -> Result<&[f32]> {
    let width = matrix.shape().last().copied().unwrap_or(0);
    numbers(matrix)
        .get(index * width..(index + 1) * width)
        .ok_or_else(|| RecognitionError::model("a table is too short"))
}

/// Adds `addend` to each stretch of `tensor` that is as long as it.
fn add_to_rows(tensor: &mut Tensor, addend: &[f32]) {
    for row in numbers_mut(tensor).chunks_mut(addend.len().max(1)) {
        for (number, other) in row.iter_mut().zip(addend) {
            *number += other;
        }
    }
}

fn gelu(mut tensor: Tensor) -> Tensor {
    Gelu {}.map_mut(numbers_mut(&mut tensor));
    tensor
}

fn numbers(tensor: &Tensor) -> &[f32] {
    tensor.data().expect("a tensor that was read or computed is contiguous")
}

fn numbers_mut(tensor: &mut Tensor) -> &mut [f32] {
    tensor.data_mut().expect("a tensor that was read or computed is contiguous")
}
