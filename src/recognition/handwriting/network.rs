//! Runs PP-OCR's text recogniser on the picture of a line.

use std::path::Path;
use std::sync::Arc;

use rten::{Model, ModelOptions, RunOptions, ThreadPool, op_registry};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;

use super::lattice::{BLANK, BREAK, Lattice, MAX_COST, is_in_word};
use super::picture::{HEIGHT, LinePicture};
use crate::recognition::RecognitionError;
use crate::text::fold;

const MAX_ALTERNATIVES: usize = 32;

pub struct Network {
    model: Model,
    /// The character of each class as it is written, and without case and accents.
    classes: Vec<(char, char)>,
    /// The one thread has the priority of the thread that loaded the network, and ends with it.
    threads: Arc<ThreadPool>,
}

impl Network {
    pub fn load(path: &Path) -> Result<Self, RecognitionError> {
        // Listing the operators leaves the others out of the program.
        let operators = op_registry!(
            Add,
            AveragePool,
            BatchNormalization,
            Concat,
            Conv,
            Div,
            Erf,
            HardSigmoid,
            Identity,
            MatMul,
            MaxPool,
            Mul,
            Pow,
            ReduceMean,
            Relu,
            Reshape,
            Shape,
            Sigmoid,
            Slice,
            Softmax,
            Sqrt,
            Squeeze,
            Sub,
            Transpose,
            Unsqueeze
        );
        let model = ModelOptions::with_ops(operators).load_file(path).map_err(RecognitionError::model)?;
        let listed = model
            .metadata()
            .get("character")
            .ok_or_else(|| RecognitionError::model("it lists no characters"))?;
        let listed = listed.lines().map(|line| line.chars().next().unwrap_or(' '));
        let with_folded =
            |character: char| (character, fold(&character.to_string()).chars().next().unwrap_or(character));
        let classes = [(BLANK, BLANK)].into_iter().chain(listed.chain([' ']).map(with_folded)).collect();
        Ok(Self { model, classes, threads: Arc::new(ThreadPool::with_num_threads(1)) })
    }

    pub fn read(&self, picture: &LinePicture) -> Result<Lattice, RecognitionError> {
        let grey = Vec::from_iter(picture.pixels.iter().map(|&darkness| 1.0 - f32::from(darkness) / 127.5));
        let input = NdTensor::from_data([1, 3, HEIGHT, picture.width], grey.repeat(3));
        let options = RunOptions::default().with_thread_pool(Some(self.threads.clone()));
        let output =
            self.model.run_one(input.view().into(), Some(options)).map_err(RecognitionError::model)?;
        let probabilities: NdTensor<f32, 3> = output.try_into().map_err(RecognitionError::model)?;
        if probabilities.size(2) != self.classes.len() {
            return Err(RecognitionError::model("its characters do not match its output"));
        }
        let mut lattice = Lattice::default();
        for column in probabilities.into_data().chunks(self.classes.len()) {
            self.add_column(column, &mut lattice);
        }
        Ok(lattice)
    }

    fn add_column(&self, probabilities: &[f32], lattice: &mut Lattice) {
        let least = (-MAX_COST).exp() / 4.0;
        let mut best = (BLANK, least);
        let mut folded = Vec::<(char, f32)>::new();
        let mut add =
            |character, probability| match folded.iter_mut().find(|(listed, _)| *listed == character) {
                Some((_, total)) => *total += probability,
                None => folded.push((character, probability)),
            };
        for (&probability, &(written, plain)) in
            probabilities.iter().zip(&self.classes).filter(|(probability, _)| **probability > least)
        {
            if probability > best.1 {
                best = (written, probability);
            }
            add(plain, probability);
            if plain != BLANK && !is_in_word(plain) {
                add(BREAK, probability);
            }
        }
        folded.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        let top = folded
            .iter()
            .find(|(character, _)| *character != BREAK)
            .map_or(least, |(_, probability)| *probability);
        let costs =
            folded.into_iter().map(|(character, probability)| (character, (top / probability).ln().max(0.0)));
        lattice.push(
            best.0,
            -top.ln(),
            &Vec::from_iter(costs.filter(|(_, cost)| *cost < MAX_COST).take(MAX_ALTERNATIVES)),
        );
    }
}
