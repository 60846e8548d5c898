//! Loads a PDF as objects that can be changed and saved.
//!
//! Pages are shown by hayro, which only reads, and edited by lopdf, which gets less out of a damaged file.

use hayro::hayro_syntax::Pdf;
use hayro_write::pdf_writer::{self, Ref};
use hayro_write::{ChunkSettings, ExtractionQuery};
use lopdf::{Document, LoadOptions, ObjectId};

use super::document::open;
use super::repair::restore_skipped_objects;
use crate::media::MediaError;
use crate::media::cache::catch_panic;

pub struct EditablePdf {
    pub document: Document,
    /// The object of each page, in order.
    pub pages: Vec<ObjectId>,
    /// False if the PDF is too damaged to edit, so that `document` has only what is printed on its pages.
    pub is_complete: bool,
}

impl EditablePdf {
    pub fn load(pdf: &Pdf) -> Result<Self, MediaError> {
        Self::load_with(pdf, LoadOptions::default())
    }

    fn load_with(pdf: &Pdf, options: LoadOptions) -> Result<Self, MediaError> {
        catch_panic(|| Self::parse(pdf, options).ok_or(MediaError::DamagedPdf))
            .or_else(|_| catch_panic(|| Self::copy_pages(pdf).ok_or(MediaError::DamagedPdf)))
    }

    /// Returns `None` unless lopdf finds the catalog, and every page that hayro does.
    fn parse(pdf: &Pdf, options: LoadOptions) -> Option<Self> {
        let mut document = Document::load_mem_with_options(pdf.data().as_ref(), options).ok()?;
        if document.is_encrypted() {
            return None;
        }
        restore_skipped_objects(&mut document, pdf);
        document.catalog().ok()?;
        let mut pages = Vec::new();
        for page in pdf.pages().iter() {
            let id = page.raw().obj_id()?;
            let id = (id.obj_number.try_into().ok()?, id.gen_number.try_into().ok()?);
            document.get_dictionary(id).ok().filter(|page| !page.has_type(b"Pages"))?;
            pages.push(id);
        }
        Some(Self { document, pages, is_complete: true })
    }

    fn copy_pages(pdf: &Pdf) -> Option<Self> {
        let catalog = Ref::new(1);
        let mut next = catalog.next();
        let queries: Vec<_> = (0..pdf.pages().len()).map(ExtractionQuery::new_page).collect();
        let copied =
            hayro_write::extract(pdf, Box::new(|| next.bump()), ChunkSettings::default(), &queries).ok()?;
        let pages: Vec<Ref> = copied.root_refs.into_iter().collect::<Result<_, _>>().ok()?;
        let mut copy = pdf_writer::Pdf::new();
        copy.extend(&copied.chunk);
        copy.pages(copied.page_tree_parent_ref).count(pages.len() as i32).kids(pages.iter().copied());
        copy.catalog(catalog).pages(copied.page_tree_parent_ref);

        let mut document = Document::load_mem(&copy.finish()).ok()?;
        let pages: Vec<ObjectId> = pages.iter().map(|page| (page.get() as u32, 0)).collect();
        for (original, &id) in pdf.pages().iter().zip(&pages) {
            if let Some(unit) = original.raw().get::<f64>("UserUnit") {
                document.get_dictionary_mut(id).ok()?.set("UserUnit", unit);
            }
        }
        Some(Self { document, pages, is_complete: false })
    }
}

/// Returns a copy of a protected PDF that needs no password, and whether the copy is complete.
pub fn decrypt(bytes: Vec<u8>, password: &str) -> Result<(Vec<u8>, bool), MediaError> {
    let options = LoadOptions::with_password(password);
    let (mut document, is_complete) = catch_panic(|| match open(bytes.clone(), Some(password)) {
        Ok(pdf) => EditablePdf::load_with(&pdf, options).map(|copy| (copy.document, copy.is_complete)),
        // With the older ciphers, only lopdf accepts the owner's password, or one that is not ASCII.
        Err(error @ MediaError::WrongPassword) => {
            let document = Document::load_mem_with_options(&bytes, options).ok();
            document.filter(|document| !document.is_encrypted()).map(|document| (document, true)).ok_or(error)
        }
        Err(error) => Err(error),
    })?;
    // These describe the layout of the original file.
    for key in ["Prev", "XRefStm"] {
        document.trailer.remove(key.as_bytes());
    }
    let mut decrypted = Vec::new();
    document.save_to(&mut decrypted)?;
    Ok((decrypted, is_complete))
}
